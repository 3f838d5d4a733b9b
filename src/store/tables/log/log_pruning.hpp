// Deleting the change log's old entries. Not on the event loop; safe on many nodes at once.
//
// A position is never earlier than its entry, but after a clock has jumped it may be far later. While the log is ahead
// in this way, marks record when the head had reached which position, and entries are dated by those.
#pragma once

#include <chrono>

#include "store/sql/connection.hpp"

namespace shortlink {

// Deletes up to `limit` entries that are older than `age`, but keeps the newest of them. True if there are more.
bool prune_log(Connection& db, PreciseTime now, std::chrono::seconds age, std::size_t limit);

}  // namespace shortlink
