// The change log: one row for each transaction that changed links, keys or blocks. Not on the event loop.
//
// Writers lock the head row first, so positions rise in commit order. A position is the clock in
// microseconds, or just past the previous one where that is later. So a database restored from a backup never
// issues a lost position again, and a follower notices the restore because the row at its cursor is missing.
#pragma once

#include <string>
#include <vector>

#include "core/link.hpp"
#include "store/connection.hpp"

namespace shortlink {

struct Change {
    // The numbers are stored. A reader takes a kind that it does not know for a reset.
    enum class Kind {
        created = 0,  // Absence is never cached, so this outdates nothing.
        edited = 1,   // Or deleted.
        access = 2,   // A user, a key or a block.
        reset = 3,    // Nothing that was cached before counts.
    };

    Kind kind;
    std::string key{};  // A link_key(), for the first two kinds.
};

struct LogEntry {
    Position position;
    std::vector<Change> changes;
};

struct LogHead {
    Position position;
    std::uint64_t store_id;
};

Position position_at(PreciseTime time);
Position next_position(Position previous);

LogHead read_log_head(Connection& db);
// Inside a transaction: waits for all other writers.
Position lock_log_head(Connection& db);
void append_to_log(Connection& db, const LogEntry& entry);

// Oldest first, after `cursor`. The entry at `cursor` itself comes first and without its changes, if it is there.
// Ends at the head, which lies before the last row while a dump is loaded table by table.
std::vector<LogEntry> read_log(Connection& db, Position cursor, std::size_t limit);
// Newest first, from `newest` down: only the entries that did more than create links.
std::vector<LogEntry> read_past_edits(Connection& db, Position newest, std::size_t limit);
Position oldest_position(Connection& db);
// For a position that was once committed: whether its entry is missing, and not through pruning.
bool was_undone(Connection& db, Position position);

// Deletes up to `limit` entries, and keeps the newest one from before `before`. True if there are more.
bool prune_log(Connection& db, Position before, std::size_t limit);

}  // namespace shortlink
