// Links, the tables that find them, and the change log.
// Every unique key holds its table's shard key. Times are Unix seconds, or microseconds where named `_us`.
#include "core/base/crypto.hpp"
#include "store/migrations/schema.hpp"
#include "store/tables/log/change_log.hpp"

namespace shortlink {
namespace {

void create_link_tables(Connection& db) {
    // A deleted link keeps its row, so that its code is never issued again. Its created_us is NULL, which
    // takes it out of every listing's index range.
    create_table(db, {"shortlink_links",
                      "namespace {name} NOT NULL, code {code} NOT NULL, state INT NOT NULL, url {text} NOT NULL,"
                      " owner {name} NOT NULL, key_id BIGINT, created_us BIGINT, updated_at BIGINT NOT NULL,"
                      " title {text}, tags {text}, campaign {text}, channel {text}, redirect_status INT,"
                      " forward_query INT, starts_at BIGINT, expires_at BIGINT, expired_url {text},"
                      " max_clicks BIGINT, spent_clicks BIGINT NOT NULL DEFAULT 0, imported_clicks BIGINT,"
                      " password_hash {text}, viewers {text}, rules {text}",
                      "namespace, code",
                      {{"shortlink_links_newest", "namespace, created_us, code"},
                       {"shortlink_links_owner", "namespace, owner, created_us, code"}}});
    // Indexes that most links need no entry in are tables of their own, which a plain create never touches.
    create_table(db,
                 {"shortlink_labels",
                  "namespace {name} NOT NULL, label {bytes} NOT NULL, created_us BIGINT NOT NULL, code {code} NOT NULL",
                  "namespace, label, created_us, code"});
    create_table(db,
                 {"shortlink_expiries", "expires_at BIGINT NOT NULL, namespace {name} NOT NULL, code {code} NOT NULL",
                  "expires_at, namespace, code"});
    create_table(
        db, {"shortlink_totals",
             "namespace {name} NOT NULL, code {code} NOT NULL, clicks BIGINT NOT NULL, last_clicked_at BIGINT NOT NULL",
             "namespace, code"});
    create_table(db, {"shortlink_link_counts",
                      "namespace {name} NOT NULL, owner {name} NOT NULL, hour BIGINT NOT NULL, created BIGINT NOT "
                      "NULL, deleted BIGINT NOT NULL",
                      "namespace, owner, hour",
                      {{"shortlink_link_counts_hour", "namespace, hour"}}});
    create_table(db, {"shortlink_reuse", "digest {bytes} NOT NULL, code {code} NOT NULL", "digest"});
    create_table(db, {"shortlink_idempotency",
                      "digest {bytes} NOT NULL, request {bytes} NOT NULL, code {code} NOT NULL, reused INT NOT NULL, "
                      "created_at BIGINT NOT NULL",
                      "digest",
                      {{"shortlink_idempotency_age", "created_at"}}});
}

void create_change_log(Connection& db) {
    create_table(db,
                 {"shortlink_log_head", "id INT NOT NULL, position BIGINT NOT NULL, store_id BIGINT NOT NULL", "id"});
    create_table(db, {"shortlink_changes",
                      "position BIGINT NOT NULL, has_edits INT NOT NULL, changes {blob} NOT NULL",
                      "position",
                      {{"shortlink_changes_edits", "has_edits, position"}}});
    db.execute(Sql(db.dialect().insert_ignore())
                   .add(" INTO shortlink_log_head (id, position, store_id) VALUES (1, ?, ?)", next_position(0),
                        (random_number() >> 32U) + 1));
    // The head always has a row in the log, which is how a follower knows that it has missed nothing.
    db.execute(Sql(db.dialect().insert_ignore())
                   .add(" INTO shortlink_changes (position, has_edits, changes) VALUES (?, 0, ?)",
                        db.query(Sql("SELECT MAX(position) FROM shortlink_log_head")).at(0).natural(), Blob{}));
}

}  // namespace

void migrate_links(Connection& db) {
    create_link_tables(db);
    create_change_log(db);
}

}  // namespace shortlink
