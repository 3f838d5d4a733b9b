#include "store/change_log.hpp"

#include <algorithm>

#include "core/bytes.hpp"
#include "core/crypto.hpp"

namespace shortlink {
namespace {

std::vector<LogEntry> to_entries(Rows rows) {
    std::vector<LogEntry> entries;
    for (Row& row : rows) {
        LogEntry& entry = entries.emplace_back(LogEntry{row.natural(), {}});
        const std::string bytes = row.text();
        for (ByteReader in(bytes); !in.at_end();) {
            const std::uint64_t kind = std::min<std::uint64_t>(in.number(), static_cast<int>(Change::Kind::reset));
            const std::string_view key = in.text();
            entry.changes.push_back(
                {in.ok() ? static_cast<Change::Kind>(kind) : Change::Kind::reset, std::string(key)});
        }
    }
    return entries;
}

LogHead select_head(Connection& db, std::string_view lock) {
    Rows rows = db.query(Sql("SELECT position, store_id FROM shortlink_log_head WHERE id = 1").add(lock));
    if (rows.empty()) {
        throw StoreError(StoreError::Kind::rejected, "shortlink_log_head is empty; is a restore under way?");
    }
    return {rows[0].natural(), rows[0].natural()};
}

}  // namespace

Position position_at(PreciseTime time) {
    return static_cast<Position>(std::max<std::int64_t>(time.time_since_epoch().count(), 0));
}

Position next_position(Position previous) {
    const Position now = position_at(current_precise_time());
    // The random step keeps positions unlikely to recur even when some node's clock has run far ahead.
    return now > previous ? now : previous + 1 + random_number() % 256;
}

LogHead read_log_head(Connection& db) { return select_head(db, ""); }

Position lock_log_head(Connection& db) { return select_head(db, db.dialect().for_update()).position; }

void append_to_log(Connection& db, const LogEntry& entry) {
    ByteWriter out;
    bool has_edits = false;
    for (const Change& change : entry.changes) {
        out.number(static_cast<std::uint64_t>(change.kind)).text(change.key);
        has_edits = has_edits || change.kind != Change::Kind::created;
    }
    db.execute(Sql("INSERT INTO shortlink_changes (position, has_edits, changes) VALUES ")
                   .add_row(entry.position, has_edits, Blob{out.bytes()}));
    db.execute(Sql("UPDATE shortlink_log_head SET position = ? WHERE id = 1", entry.position));
}

std::vector<LogEntry> read_log(Connection& db, Position cursor, std::size_t limit) {
    return to_entries(
        db.query(Sql("SELECT position, CASE WHEN position > ? THEN changes END FROM shortlink_changes"
                     " WHERE position >= ? AND position <= (SELECT h.position FROM shortlink_log_head h WHERE h.id = 1)"
                     " ORDER BY position LIMIT ?",
                     cursor, cursor, limit)));
}

std::vector<LogEntry> read_past_edits(Connection& db, Position newest, std::size_t limit) {
    return to_entries(
        db.query(Sql("SELECT position, changes FROM shortlink_changes")
                     .add(db.dialect().use_index("shortlink_changes_edits"))
                     .add(" WHERE has_edits = 1 AND position <= ? ORDER BY position DESC LIMIT ?", newest, limit)));
}

Position oldest_position(Connection& db) {
    return db.query(Sql("SELECT MIN(position) FROM shortlink_changes")).at(0).natural();
}

bool was_undone(Connection& db, Position position) {
    return db.query(Sql("SELECT 1 FROM shortlink_changes WHERE position = ?", position)).empty() &&
           position >= oldest_position(db);
}

bool prune_log(Connection& db, Position before, std::size_t limit) {
    Rows old = db.query(
        Sql("SELECT position FROM shortlink_changes WHERE position < ? ORDER BY position LIMIT ?", before, limit + 1));
    if (old.size() > 1) {
        db.execute(Sql("DELETE FROM shortlink_changes WHERE position < ?", old.back().natural()));
    }
    return old.size() > limit;
}

}  // namespace shortlink
