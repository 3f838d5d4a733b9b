// A link's rules as JSON, the same in the API and in the store. Any thread.
#pragma once

#include <vector>

#include "core/base/json.hpp"
#include "core/link/link.hpp"

namespace shortlink {

inline constexpr std::size_t most_rules = 32;
inline constexpr std::size_t most_split_destinations = 16;

// Checks all but the URLs, whose rules depend on the location.
Result<std::vector<Rule>> read_rules(const Json& value);
Json rules_to_json(const std::vector<Rule>& rules);

}  // namespace shortlink
