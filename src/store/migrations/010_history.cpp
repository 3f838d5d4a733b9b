// The table of events, and what is kept of deleted and renamed links.
#include "store/migrations/schema.hpp"

namespace shortlink {
namespace {

void create_history_tables(Connection& db) {
    // `namespace` and `code` name the link that the event is about, and follow it when it is renamed. `is_former` is 1
    // once that link has given up the code.
    create_table(db, {"shortlink_events",
                      "position BIGINT NOT NULL, number BIGINT NOT NULL, happened_at BIGINT NOT NULL,"
                      " type {name} NOT NULL, actor {name}, subject {text} NOT NULL, changes {text}, namespace {name},"
                      " code {code}, is_former INT",
                      "position, number",
                      {{"shortlink_events_link", "namespace, code, position, number"}}});
    create_table(db, {"shortlink_history_marks", "name {name} NOT NULL, marked_us BIGINT NOT NULL", "name"});
    // `content` is the link's row as JSON, so a new column of shortlink_links needs none here.
    create_table(db, {"shortlink_deleted_links",
                      "namespace {name} NOT NULL, code {code} NOT NULL, owner {name} NOT NULL,"
                      " deleted_us BIGINT NOT NULL, created_us BIGINT, content {text}",
                      "namespace, code",
                      {{"shortlink_deleted_links_age", "deleted_us"},
                       {"shortlink_deleted_links_owner", "namespace, owner, deleted_us, code"},
                       {"shortlink_deleted_links_created", "namespace, created_us, code"}}});
    create_table(db, {"shortlink_renames",
                      "namespace {name} NOT NULL, code {code} NOT NULL, created_us BIGINT NOT NULL,"
                      " new_code {code} NOT NULL, renamed_us BIGINT NOT NULL",
                      "namespace, code, created_us",
                      {{"shortlink_renames_target", "namespace, new_code"}}});
}

}  // namespace

void migrate_history(Connection& db) {
    create_history_tables(db);
    add_column(db, "shortlink_links", "creator {name}");
    add_column(db, "shortlink_idempotency", "namespace {name}");
    add_column(db, "shortlink_idempotency", "link_created_us BIGINT");
    const Dialect& dialect = db.dialect();
    db.execute(Sql(dialect.insert_ignore())
                   .add(" INTO shortlink_deleted_links (namespace, code, owner, deleted_us)"
                        " SELECT namespace, code, owner, updated_at * 1000000 FROM shortlink_links")
                   .add(dialect.use_index("shortlink_links_owner"))
                   .add(" WHERE created_us IS NULL"));
    if (!db.query(Sql("SELECT 1 FROM shortlink_links LIMIT 1")).empty()) {
        db.execute(
            Sql(dialect.insert_ignore())
                .add(" INTO shortlink_history_marks (name, marked_us) VALUES ('began', ?)", current_precise_time()));
    }
}

}  // namespace shortlink
