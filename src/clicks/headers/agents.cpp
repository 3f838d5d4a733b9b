#include "clicks/headers/agents.hpp"

#define XXH_INLINE_ALL
#include <xxhash.h>

#include <algorithm>
#include <array>

#include "clicks/headers/own_rules.hpp"
#include "core/base/crypto.hpp"
#include "core/text/clean_text.hpp"
#include "core/text/text.hpp"
#include "core/text/utf8.hpp"
#include "core/visitor/user_agent.hpp"

namespace shortlink {
namespace {

constexpr std::size_t most_known_agents = 32768;
constexpr std::size_t longest_family = 64;

std::string family_name(const std::optional<std::string>& family) {
    return family && !family->empty() ? std::string(truncate_utf8(clean_text(*family), longest_family)) : "Other";
}

std::vector<UapRule> joined(std::vector<UapRule> first, const std::vector<UapRule>& second) {
    first.insert(first.end(), second.begin(), second.end());
    return first;
}

// uap-core knows a device's model, but not whether that is a phone, a tablet or a computer.
std::string_view device_kind(std::string_view user_agent, std::string_view system) {
    const Device device = device_of(user_agent);
    if (contains(user_agent, "iPad") || (contains(user_agent, "Tablet") && !contains(user_agent, "Tablet PC")) ||
        (device == Device::android && user_agent.starts_with("Mozilla/") && !contains(user_agent, "Mobile"))) {
        return "tablet";
    }
    if (device != Device::desktop) {
        return "mobile";
    }
    const bool is_computer =
        system == "Windows" || system == "Mac OS X" || system == "HarmonyOS" || contains(user_agent, "X11");
    return is_computer ? "desktop" : "other";
}

}  // namespace

AgentParser::AgentParser() : seed_(random_number()) {}

const Agent& AgentParser::parse(std::string_view user_agent) {
    const std::uint64_t hash = XXH3_64bits_withSeed(user_agent.data(), user_agent.size(), seed_);
    if (const auto known = known_.find(hash); known != known_.end()) {
        return known->second;
    }
    if (known_.size() >= most_known_agents) {
        known_.clear();
    }
    return known_.emplace(hash, describe(user_agent)).first->second;
}

Agent AgentParser::describe(std::string_view user_agent) {
    if (user_agent.empty()) {
        return {false, "Other", "Other", "other"};
    }
    if (is_preview(user_agent)) {
        return {true};
    }
    if (!browsers_) {
        systems_.emplace(joined(own_system_rules(), load_uap_rules("os_parsers", "os_replacement")));
        browsers_.emplace(joined(own_browser_rules(), load_uap_rules("user_agent_parsers", "family_replacement")));
    }
    Agent agent{false, family_name(browsers_->family_of(user_agent)), family_name(systems_->family_of(user_agent))};
    agent.device = device_kind(user_agent, agent.system);
    return agent;
}

}  // namespace shortlink
