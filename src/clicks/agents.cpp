#include "clicks/agents.hpp"

#define XXH_INLINE_ALL
#include <xxhash.h>

#include <algorithm>
#include <array>

#include "clicks/header_values.hpp"
#include "core/crypto.hpp"
#include "core/text.hpp"
#include "core/user_agent.hpp"

namespace shortlink {
namespace {

constexpr std::size_t most_known_agents = 32768;
constexpr std::size_t longest_family = 64;

std::string family_name(const std::optional<std::string>& family) {
    return family && !family->empty() ? std::string(truncate_utf8(clean_text(*family), longest_family)) : "Other";
}

// uap-core names models, but not their kind.
std::string_view device_kind(std::string_view user_agent, std::string_view system) {
    const Device device = device_of(user_agent);
    if (contains(user_agent, "iPad") || (contains(user_agent, "Tablet") && !contains(user_agent, "Tablet PC")) ||
        (device == Device::android && user_agent.starts_with("Mozilla/") && !contains(user_agent, "Mobile"))) {
        return "tablet";
    }
    if (device != Device::desktop) {
        return "mobile";
    }
    const bool is_computer = system == "Windows" || system == "Mac OS X" || contains(user_agent, "X11");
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
    if (is_preview(user_agent) || is_spider(user_agent)) {
        return {true};
    }
    if (!browsers_) {
        systems_.emplace(load_uap_rules("os_parsers", "os_replacement"));
        browsers_.emplace(load_uap_rules("user_agent_parsers", "family_replacement"));
    }
    Agent agent{false, family_name(browsers_->family_of(user_agent)), family_name(systems_->family_of(user_agent))};
    agent.device = device_kind(user_agent, agent.system);
    return agent;
}

// The rules for spiders are few. The hundreds for models matter only where one overrules them, as for a Kindle.
bool AgentParser::is_spider(std::string_view user_agent) {
    // HTTP libraries count as clicks, like curl.
    if (user_agent.starts_with("Python-urllib/") || user_agent.starts_with("Java/")) {
        return false;
    }
    if (!spiders_) {
        std::vector<UapRule> rules = load_uap_rules("device_parsers", "device_replacement");
        std::erase_if(rules, [](const UapRule& rule) { return rule.family != "Spider"; });
        spiders_.emplace(std::move(rules));
    }
    if (!spiders_->family_of(user_agent)) {
        return false;
    }
    if (!devices_) {
        devices_.emplace(load_uap_rules("device_parsers", "device_replacement"));
    }
    return devices_->family_of(user_agent) == "Spider";
}

}  // namespace shortlink
