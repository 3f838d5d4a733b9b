// The change log of a database, as Origin::changes() gives it. Not on the event loop; throws StoreError.
#pragma once

#include "origin/origin.hpp"
#include "store/sql/connection.hpp"

namespace shortlink {

// Writes a reset into the log, after the position `lost`, and returns it as a page.
LogPage announce_restore(Connection& db, Position lost, std::uint64_t store_id);

// These two set their part of `changes`, and has_more where they stop before the end.

// If a position that the node has seen is gone, the database was restored. This then writes a reset into the log.
void read_log_after(Connection& db, const LogPlace& place, Changes& changes);

void read_edits_up_to(Connection& db, Position newest, Changes& changes);

}  // namespace shortlink
