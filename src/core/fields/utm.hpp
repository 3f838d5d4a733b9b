// The field `utm`, which writes a campaign's parameters into a destination. Any thread.
#pragma once

#include <string>
#include <string_view>

#include "core/base/json.hpp"

namespace shortlink {

inline constexpr std::string_view utm_parts = "source medium campaign term content";

// Replaces each parameter that `utm` names where it stands, or else appends it. A null or empty member removes its
// parameter. All other bytes stay as they are.
Result<std::string> with_utm(std::string_view url, const Json& utm);

}  // namespace shortlink
