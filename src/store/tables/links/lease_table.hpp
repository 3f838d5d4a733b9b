// Counters from which nodes lease ranges of numbers, and which codes are still free. Not on the event loop.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "store/sql/connection.hpp"

namespace shortlink {

// Inside a transaction. The first of `count` numbers, from `least` on, that nobody else ever gets.
std::uint64_t lease_range(Connection& db, std::string_view name, std::uint64_t count, std::uint64_t least = 0);

// Drops the codes that belong to a link, or once did.
void drop_taken_codes(Connection& db, std::string_view space, std::vector<std::string>& codes, bool in_any_case);

}  // namespace shortlink
