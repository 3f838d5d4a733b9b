// Summaries of clicks, the click log, and the receipts that make a spool file count once.
#include "core/base/crypto.hpp"
#include "store/migrations/schema.hpp"

namespace shortlink {

void migrate_clicks(Connection& db) {
    // store/tables/clicks/stats_table.hpp explains subjects and parts.
    create_table(db, {"shortlink_stats",
                      "namespace {name} NOT NULL, subject {code} NOT NULL, part INT NOT NULL, day INT NOT NULL,"
                      " summary {blob} NOT NULL",
                      "namespace, subject, part, day"});
    create_table(db, {"shortlink_click_log",
                      "namespace {name} NOT NULL, code {code} NOT NULL, clicked_us BIGINT NOT NULL, id BIGINT NOT NULL,"
                      " ip {text}, referrer {text}, user_agent {text}, language {text}, accept {text}",
                      "namespace, code, clicked_us, id",
                      {{"shortlink_click_log_age", "clicked_us"}}});
    create_table(db, {"shortlink_click_batches",
                      "name {name} NOT NULL, keep_until BIGINT NOT NULL",
                      "name",
                      {{"shortlink_click_batches_age", "keep_until"}}});
    // All nodes hash visitors with one key, or their sketches could not be merged.
    create_table(db, {"shortlink_visitor_key", "id INT NOT NULL, secret BIGINT NOT NULL", "id"});
    db.execute(Sql(db.dialect().insert_ignore())
                   .add(" INTO shortlink_visitor_key (id, secret) VALUES (1, ?)", random_number() >> 1U));
}

}  // namespace shortlink
