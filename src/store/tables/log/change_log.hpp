// The change log: one row for each transaction that changed links, keys or blocks. Not on the event loop.
//
// Writers lock the head row first, so positions rise in commit order. A position is the store's clock in
// microseconds, or just past the previous one where that is later. So a database restored from a backup never
// issues a lost position again, and a follower notices the restore because the row at its cursor is missing.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "core/link/change.hpp"
#include "core/webhook/webhook.hpp"
#include "store/sql/connection.hpp"

namespace shortlink {

struct LogHead {
    Position position;
    std::uint64_t store_id;
};

struct LockedHead {
    Position position;
    Topics wanted_topics;  // By any webhook.
};

struct LogRead {
    std::vector<LogEntry> entries;
    std::optional<PreciseTime> time{};  // The store's, which comes with any entry.
};

Position next_position(Position previous);

LogHead read_log_head(Connection& db);
// Empty for a database that holds no store.
std::optional<LogHead> find_log_head(Connection& db);
// Whether a database with that head is another store than the one that was `seen`, or lacks that commit of it.
// False where nothing was seen.
bool has_lost(Connection& db, const LogHead& head, const LogHead& seen);
// Inside a transaction: waits for all other writers, and sets current_time() by the store's clock.
LockedHead lock_log_head(Connection& db);
void append_to_log(Connection& db, const LogEntry& entry);

// For a restore. Until the next entry is appended, every poll and every write fails, so all nodes see an outage.
void close_log(Connection& db);
// Inside a transaction: waits for all other writers. False if the log is closed.
bool lock_log(Connection& db);

// Oldest first, after `cursor`. The entry at `cursor` itself comes first and without its changes, if it is there.
// Ends at the head, which lies before the last row while a dump is loaded table by table.
LogRead read_log(Connection& db, Position cursor, std::size_t limit);
// Newest first, from `newest` down: only the entries that did more than create links.
std::vector<LogEntry> read_past_edits(Connection& db, Position newest, std::size_t limit);
Position oldest_position(Connection& db);
Position newest_position(Connection& db);
// For a position that was once committed: whether its entry is missing, and not through pruning.
bool was_undone(Connection& db, Position position);

// Changes no row, but is refused or kept waiting wherever a real write would be.
void write_nothing(Connection& db);

}  // namespace shortlink
