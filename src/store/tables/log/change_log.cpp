#include "store/tables/log/change_log.hpp"

#include <algorithm>

#include "core/base/crypto.hpp"
#include "core/base/store_clock.hpp"
#include "core/text/bytes.hpp"
#include "core/text/text.hpp"
#include "store/tables/log/store_time.hpp"

namespace shortlink {
namespace {

std::vector<LogEntry> to_entries(Rows& rows) {
    std::vector<LogEntry> entries;
    for (Row& row : rows) {
        LogEntry& entry = entries.emplace_back(LogEntry{row.natural(), {}});
        const std::string bytes = row.text();
        for (ByteReader in(bytes); !in.at_end();) {
            const std::uint64_t kind = in.number();
            const std::string_view key = in.text();
            const bool is_known = in.ok() && kind <= static_cast<std::uint64_t>(Change::Kind::created_alone);
            entry.changes.push_back(
                {is_known ? static_cast<Change::Kind>(kind) : Change::Kind::reset, std::string(key)});
        }
    }
    return entries;
}

Row select_head(Connection& db, std::string_view columns, std::string_view lock = {}) {
    Rows rows =
        db.query(Sql(concat("SELECT ", columns, " FROM shortlink_change_head WHERE id = 1 AND position > 0", lock)));
    if (rows.empty()) {
        throw StoreError(StoreError::Kind::interrupted, "the change log has no head",
                         "a restore is under way, or was interrupted and has to be run again");
    }
    return std::move(rows[0]);
}

}  // namespace

Position next_position(Position previous) {
    const Position now = position_at(current_precise_time());
    // The random step keeps positions unlikely to recur even when the log is far ahead of the clock.
    return now > previous ? now : previous + 1 + random_number() % 256;
}

LogHead read_log_head(Connection& db) {
    Row row = select_head(db, "position, store_id");
    return {row.natural(), row.natural()};
}

std::optional<LogHead> find_log_head(Connection& db) {
    // A store that has yet to be migrated has the head under the name that migration 1 gave it.
    for (const std::string_view table : {"shortlink_change_head", "shortlink_log_head"}) {
        try {
            Rows rows = db.query(Sql(concat("SELECT position, store_id FROM ", table, " WHERE id = 1")));
            return rows.empty() ? std::nullopt : std::optional(LogHead{rows[0].natural(), rows[0].natural()});
        } catch (const StoreError& error) {
            if (error.kind() != StoreError::Kind::no_table) {
                throw;
            }
        }
    }
    return std::nullopt;
}

bool has_lost(Connection& db, const LogHead& head, const LogHead& seen) {
    return seen.store_id != 0 &&
           (head.store_id != seen.store_id || head.position < seen.position || was_undone(db, seen.position));
}

LockedHead lock_log_head(Connection& db) {
    const ClockQuestion question;
    Row row = select_head(db, concat(db.dialect().clock(), ", position, wanted_topics"), db.dialect().for_update());
    question.take_answer(take_store_time(row));
    return {row.natural(), {row.natural()}};
}

void close_log(Connection& db) { db.execute(Sql("UPDATE shortlink_change_head SET position = 0 WHERE id = 1")); }

bool lock_log(Connection& db) {
    Rows rows = db.query(Sql("SELECT position FROM shortlink_change_head WHERE id = 1").add(db.dialect().for_update()));
    // Without the row, a dump is being loaded, and the second call says so.
    return (rows.empty() ? read_log_head(db).position : rows[0].natural()) > 0;
}

void write_nothing(Connection& db) {
    db.execute(Sql("UPDATE shortlink_change_head SET position = position WHERE id = 0"));
}

void append_to_log(Connection& db, const LogEntry& entry) {
    ByteWriter out;
    bool has_edits = false;
    for (const Change& change : entry.changes) {
        out.number(static_cast<std::uint64_t>(change.kind)).text(change.key);
        has_edits = has_edits || !change.is_creation();
    }
    db.execute(Sql("INSERT INTO shortlink_changes (position, has_edits, changes) VALUES ")
                   .add_row(entry.position, has_edits, Blob{out.bytes()}));
    db.execute(Sql("UPDATE shortlink_change_head SET position = ? WHERE id = 1", entry.position));
}

LogRead read_log(Connection& db, Position cursor, std::size_t limit) {
    Rows rows = db.query(Sql("SELECT position, CASE WHEN position > ? THEN changes END, ", cursor)
                             .add(db.dialect().clock())
                             .add(" FROM shortlink_changes WHERE position >= ?"
                                  " AND position <= (SELECT h.position FROM shortlink_change_head h WHERE h.id = 1)"
                                  " ORDER BY position LIMIT ?",
                                  cursor, limit));
    LogRead read{to_entries(rows)};
    if (!rows.empty()) {
        read.time = take_store_time(rows.back());
    }
    return read;
}

std::vector<LogEntry> read_past_edits(Connection& db, Position newest, std::size_t limit) {
    Rows rows =
        db.query(Sql("SELECT position, changes FROM shortlink_changes")
                     .add(db.dialect().use_index("shortlink_changes_edits"))
                     .add(" WHERE has_edits = 1 AND position <= ? ORDER BY position DESC LIMIT ?", newest, limit));
    return to_entries(rows);
}

Position oldest_position(Connection& db) {
    return db.query(Sql("SELECT MIN(position) FROM shortlink_changes")).at(0).natural();
}

Position newest_position(Connection& db) {
    return db.query(Sql("SELECT MAX(position) FROM shortlink_changes")).at(0).natural();
}

bool was_undone(Connection& db, Position position) {
    return db.query(Sql("SELECT 1 FROM shortlink_changes WHERE position = ?", position)).empty() &&
           position >= oldest_position(db);
}

}  // namespace shortlink
