// Renames the head of the change log. Every write and every poll of 1.0.0 needs that table, so its running nodes see an
// outage from here on, and can no longer write or delete by rules that have changed.

#include "store/migrations/schema.hpp"

namespace shortlink {

void migrate_change_head(Connection& db) {
    if (!has_table(db, "shortlink_change_head")) {
        try {
            db.execute(Sql("ALTER TABLE shortlink_log_head RENAME TO shortlink_change_head"));
        } catch (const StoreError&) {
            // Another node may have been quicker.
            if (!has_table(db, "shortlink_change_head")) {
                throw;
            }
        }
    }
    if (has_table(db, "shortlink_log_head")) {
        // Both exist after a slower node's migration 1, or after a dump of 1.0.0 was loaded over a newer store.
        // The true head is the one that has an entry in the log.
        db.execute(
            Sql("UPDATE shortlink_change_head SET store_id = (SELECT store_id FROM shortlink_log_head),"
                " position = (SELECT position FROM shortlink_log_head)"
                " WHERE position NOT IN (SELECT position FROM shortlink_changes)"));
        db.execute(Sql("DROP TABLE IF EXISTS shortlink_log_head"));
    }
}

}  // namespace shortlink
