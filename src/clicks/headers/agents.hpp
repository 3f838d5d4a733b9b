// What a User-Agent says about a click, by uap-core. One thread at a time.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <unordered_map>

#include "clicks/headers/uap_rules.hpp"
#include "core/visitor/click.hpp"

namespace shortlink {

// Compiles its rules on first use, and remembers a bounded number of answers.
class AgentParser {
public:
    AgentParser();

    // Valid until the next call.
    const Agent& parse(std::string_view user_agent);

private:
    Agent describe(std::string_view user_agent);

    std::optional<UapMatcher> browsers_;
    std::optional<UapMatcher> systems_;
    std::uint64_t seed_;
    std::unordered_map<std::uint64_t, Agent> known_;
};

}  // namespace shortlink
