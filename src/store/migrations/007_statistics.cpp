// The tables of statistics that store/tables/clicks/ describes. Those of 1.0.0 are only set aside here, and their rows
// are moved in the background, by store/statistics/conversion.hpp.
#include "core/base/crypto.hpp"
#include "core/text/text.hpp"
#include "store/migrations/schema.hpp"
#include "store/tables/clicks/stats_head.hpp"
#include "store/tables/log/change_log.hpp"

namespace shortlink {
namespace {

void create_statistics_tables(Connection& db) {
    create_table(db, {"shortlink_upload_head",
                      "id INT NOT NULL, position BIGINT NOT NULL, bytes BIGINT NOT NULL,"
                      " doubted_until_us BIGINT NOT NULL, secret BIGINT NOT NULL",
                      "id"});
    create_table(db, {"shortlink_fold_head",
                      "id INT NOT NULL, position BIGINT NOT NULL, bytes BIGINT NOT NULL, version BIGINT NOT NULL,"
                      " claimed_us BIGINT NOT NULL, conversion INT NOT NULL, converted_to {text}",
                      "id"});
    create_table(db,
                 {"shortlink_uploads",
                  "position BIGINT NOT NULL, bytes BIGINT NOT NULL, previous BIGINT NOT NULL, clicks {blob} NOT NULL",
                  "position"});
    // Most links have only this row, so its times are short ones, which last until 2106. The defaults are those of a
    // single click.
    create_table(db, {"shortlink_link_stats",
                      "namespace {name} NOT NULL, code {code} NOT NULL, clicks BIGINT NOT NULL DEFAULT 1,"
                      " imported_clicks BIGINT, first_clicked_at INT UNSIGNED, last_clicked_at INT UNSIGNED,"
                      " used_at INT UNSIGNED, counts_from_us BIGINT, inbox {blob} NOT NULL",
                      "namespace, code"});
    create_table(db, {"shortlink_ranks", "namespace {name} NOT NULL, clicks BIGINT NOT NULL, code {code} NOT NULL",
                      "namespace, clicks, code"});
    create_table(db, {"shortlink_summaries",
                      "namespace {name} NOT NULL, kind INT NOT NULL, subject {code} NOT NULL, level INT NOT NULL,"
                      " starts_at BIGINT NOT NULL, summary {blob} NOT NULL, inbox {blob} NOT NULL",
                      "namespace, kind, subject, level, starts_at"});
    create_table(db, {"shortlink_click_labels", "id BIGINT NOT NULL, labels {blob} NOT NULL", "id"});
}

bool has_rows(Connection& db, std::string_view table) {
    return has_table(db, table) && !db.query(Sql(concat("SELECT 1 FROM ", table, " LIMIT 1"))).empty();
}

// A dump of 1.0.0 that is loaded over a newer store brings its tables back, and leaves the newer ones. In this order,
// the checks cannot be fooled by a node that sets the tables aside meanwhile.
bool was_dump_loaded(Connection& db, Conversion conversion) {
    return (conversion != Conversion::not_begun || has_table(db, "shortlink_old_totals")) &&
           has_rows(db, "shortlink_totals");
}

// Rows are moved and no table is dropped, since a drop could hit the table that another node has just set aside.
void discard_newer_statistics(Connection& db) {
    for (const std::string_view table :
         {"upload_head", "fold_head", "uploads", "link_stats", "ranks", "summaries", "click_labels"}) {
        db.execute(Sql(concat("DELETE FROM shortlink_", table)));
    }
    for (const std::string_view table : {"totals", "stats"}) {
        if (has_table(db, concat("shortlink_old_", table))) {
            db.execute(Sql(concat("DELETE FROM shortlink_old_", table)));
            db.execute(Sql(concat("INSERT INTO shortlink_old_", table, " SELECT * FROM shortlink_", table)));
            db.execute(Sql(concat("DELETE FROM shortlink_", table)));
        }
    }
}

// One transaction, so that the two heads agree whichever node is first.
void start_statistics_heads(Connection& db) {
    db.begin();
    Rows heads = db.query(Sql("SELECT conversion FROM shortlink_fold_head").add(db.dialect().for_update()));
    if (!heads.empty() && was_dump_loaded(db, static_cast<Conversion>(heads[0].integer()))) {
        discard_newer_statistics(db);
        heads.clear();
    }
    const Position position = next_position(0);
    if (heads.empty() && db.execute(Sql(db.dialect().insert_ignore())
                                        .add(" INTO shortlink_fold_head (id, position, bytes, version, claimed_us,"
                                             " conversion) VALUES (1, ?, 0, ?, 0, 0)",
                                             position, random_number() >> 1U)) > 0) {
        db.execute(
            Sql("INSERT INTO shortlink_upload_head (id, position, bytes, doubted_until_us, secret)"
                " SELECT 1, ?, 0, 0, secret FROM shortlink_visitor_key",
                position));
    }
    db.execute(Sql("COMMIT"));
}

// From here on, an upload of 1.0.0 fails as a whole.
void set_table_aside(Connection& db, std::string_view name) {
    const std::string aside = concat("shortlink_old_", name);
    try {
        if (!has_table(db, aside)) {
            db.execute(Sql(concat("ALTER TABLE shortlink_", name, " RENAME TO ", aside)));
        }
    } catch (const StoreError&) {
        // Another node may have been quicker.
        if (!has_table(db, aside) && read_stats_head(db).folded.conversion == Conversion::not_begun) {
            throw;
        }
    }
}

}  // namespace

void migrate_statistics(Connection& db) {
    create_statistics_tables(db);
    start_statistics_heads(db);
    if (read_stats_head(db).folded.conversion == Conversion::not_begun) {
        set_table_aside(db, "totals");
        set_table_aside(db, "stats");
        const Conversion first = has_rows(db, "shortlink_links") ? Conversion::totals : Conversion::done;
        db.execute(Sql("UPDATE shortlink_fold_head SET conversion = ? WHERE conversion = 0", static_cast<int>(first)));
    }
    // A slower node's migrations 1 and 2 make the first two anew. Without the third, a worker of 1.0.0 fails before it
    // opens a spool file, which it would take for a damaged one if it were of the new format.
    for (const std::string_view table : {"shortlink_totals", "shortlink_stats", "shortlink_visitor_key"}) {
        db.execute(Sql(concat("DROP TABLE IF EXISTS ", table)));
    }
    if (read_stats_head(db).folded.conversion == Conversion::done) {
        drop_old_statistics(db);
    }
}

void drop_old_statistics(Connection& db) {
    db.execute(Sql("DROP TABLE IF EXISTS shortlink_old_totals"));
    db.execute(Sql("DROP TABLE IF EXISTS shortlink_old_stats"));
}

}  // namespace shortlink
