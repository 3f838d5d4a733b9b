// The sum of the clicks of many links. Not on the event loop.
#pragma once

#include <string_view>

#include "core/link/listing.hpp"
#include "store/sql/connection.hpp"

namespace shortlink {

// Of the links that exist, with their imported clicks. The summaries cannot say this, since
// they lack imported clicks and keep those of deleted links. No link is loaded, and each statement is bounded.
std::uint64_t sum_clicks(Connection& db, std::string_view space, const Owners& owners);

}  // namespace shortlink
