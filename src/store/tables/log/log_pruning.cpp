#include "store/tables/log/log_pruning.hpp"

#include <algorithm>

#include "store/tables/log/change_log.hpp"

namespace shortlink {
namespace {

// However many workers prune, the age of the log is covered by about this many marks.
constexpr int marks_in_one_age = 100;

void mark_head(Connection& db, Position head, PreciseTime now, std::chrono::seconds age) {
    const PreciseTime latest = db.query(Sql("SELECT MAX(marked_us) FROM shortlink_change_marks")).at(0).precise_time();
    // A mark from beyond the head or the clock was made before a restore, or while the store's own clock was wrong.
    db.execute(Sql("DELETE FROM shortlink_change_marks WHERE position > ? OR marked_us > ?", head,
                   now + std::chrono::minutes(1)));
    if (now - latest >= age / marks_in_one_age) {
        db.execute(Sql(db.dialect().insert_ignore())
                       .add(" INTO shortlink_change_marks (position, marked_us) VALUES (?, ?)", head, now));
    }
}

// All entries before this position are older than `age`.
Position end_of_old_entries(Connection& db, PreciseTime now, std::chrono::seconds age) {
    const Position by_clock = position_at(now - age);
    const Position head = read_log_head(db).position;
    if (!is_ahead_of_clock(head, position_at(current_precise_time()))) {
        return by_clock;
    }
    mark_head(db, head, now, age);
    const Sql select("SELECT MAX(position) FROM shortlink_change_marks WHERE marked_us <= ?", now - age);
    return std::max(by_clock, db.query(select).at(0).natural() + 1);
}

}  // namespace

bool prune_log(Connection& db, PreciseTime now, std::chrono::seconds age, std::size_t limit) {
    Rows old = db.query(Sql("SELECT position FROM shortlink_changes WHERE position < ? ORDER BY position LIMIT ?",
                            end_of_old_entries(db, now, age), limit + 1));
    if (old.size() > 1) {
        const Position kept = old.back().natural();
        db.execute(Sql("DELETE FROM shortlink_changes WHERE position < ?", kept));
        db.execute(Sql("DELETE FROM shortlink_change_marks WHERE position < ?", kept));
    }
    return old.size() > limit;
}

}  // namespace shortlink
