#include "store/tables/clicks/click_tables.hpp"

#include "core/text/text.hpp"
#include "core/visitor/header_values.hpp"
#include "store/sql/row_inserter.hpp"

namespace shortlink {
namespace {

constexpr std::size_t logged_clicks_in_one_change = 5000;

// Applies `change` to the rows that are lowest in an indexed column, and below `bound`. Reads only, while there are
// none. `change` runs up to its WHERE, and `among` is empty or a condition that ends in AND.
bool change_lowest(Connection& db, Sql change, std::string_view table, std::string_view column, std::int64_t bound,
                   std::size_t limit, const Sql& among) {
    const Sql where = Sql(" WHERE ").add_sql(among).add(column);
    Rows rows = db.query(Sql(concat("SELECT ", column, " FROM ", table))
                             .add_sql(where)
                             .add(concat(" < ? ORDER BY ", column, " LIMIT ?"), bound, limit));
    if (!rows.empty()) {
        db.execute(change.add_sql(where).add(" <= ?", rows.back().integer()));
    }
    return rows.size() == limit;
}

bool delete_lowest(Connection& db, std::string_view table, std::string_view column, std::int64_t bound,
                   std::size_t limit) {
    return change_lowest(db, Sql(concat("DELETE FROM ", table)), table, column, bound, limit, {});
}

bool change_logged_clicks(Connection& db, Sql change, const Link& link, PreciseTime before) {
    return change_lowest(db, std::move(change), "shortlink_click_log", "clicked_us", before.time_since_epoch().count(),
                         logged_clicks_in_one_change, Sql("namespace = ? AND code = ? AND ", link.space, link.code));
}

Sql select_from_click_log(std::string_view columns, const Link& link, Time from) {
    return Sql(
        concat("SELECT ", columns, " FROM shortlink_click_log WHERE namespace = ? AND code = ? AND clicked_us >= ?"),
        link.space, link.code, PreciseTime(from));
}

}  // namespace

std::set<std::string> find_stored_files(Connection& db, std::span<const std::string> names) {
    std::set<std::string> stored;
    for_each_chunk(names, 1000, [&](std::span<const std::string> chunk) {
        for (Row& row : db.query(Sql("SELECT name FROM shortlink_click_batches WHERE name IN ").add_list(chunk))) {
            stored.insert(row.text());
        }
    });
    return stored;
}

void insert_file_receipts(Connection& db, std::span<const std::string> names, Time keep_until) {
    RowInserter rows(db, "INSERT INTO shortlink_click_batches (name, keep_until)");
    for (const std::string& name : names) {
        rows.add(name, keep_until);
    }
    rows.finish();
}

void shorten_file_receipts(Connection& db, std::span<const std::string> names, Time keep_until) {
    for_each_chunk(names, 1000, [&](std::span<const std::string> chunk) {
        db.execute(Sql("UPDATE shortlink_click_batches SET keep_until = ? WHERE name IN ", keep_until).add_list(chunk));
    });
}

void insert_logged_clicks(Connection& db, std::span<const LoggedClick* const> clicks) {
    RowInserter rows(db,
                     "INSERT INTO shortlink_click_log (namespace, code, clicked_us, id, ip, referrer, user_agent,"
                     " language, accept)");
    for (const LoggedClick* row : clicks) {
        const LoggedClick& click = *row;
        rows.add(space_of(click.key), code_of(click.key), click.time, click.id, or_null(click.ip),
                 or_null(click.referrer), or_null(click.user_agent), or_null(click.language), or_null(click.accept));
    }
    rows.finish();
}

std::vector<LoggedClick> load_logged_clicks(Connection& db, const Link& link, Time from, ClickCursor below,
                                            std::size_t limit) {
    Sql sql = select_from_click_log("clicked_us, id, ip, referrer, user_agent, language, accept", link, from);
    sql.add(" AND clicked_us <= ? AND (clicked_us < ? OR id < ?) ORDER BY clicked_us DESC, id DESC LIMIT ?", below.time,
            below.time, below.id, limit);
    std::vector<LoggedClick> clicks;
    for (Row& row : db.query(sql)) {
        clicks.push_back({{row.precise_time(), row.integer()},
                          link.key(),
                          row.text(),
                          row.text(),
                          row.text(),
                          row.text(),
                          row.text()});
    }
    // 1.0.0 logged a referrer's password.
    for (LoggedClick& click : clicks) {
        click.referrer = mask_referrer_secrets(click.referrer).value_or(click.referrer);
    }
    return clicks;
}

std::uint64_t count_logged_clicks(Connection& db, const Link& link, Time from, Time to) {
    return db.query(select_from_click_log("COUNT(*)", link, from).add(" AND clicked_us < ?", PreciseTime(to)))
        .at(0)
        .natural();
}

bool delete_logged_clicks(Connection& db, const Link& link, PreciseTime before) {
    return change_logged_clicks(db, Sql("DELETE FROM shortlink_click_log"), link, before);
}

bool move_logged_clicks(Connection& db, const Link& link, std::string_view new_code, PreciseTime before) {
    return change_logged_clicks(db, Sql("UPDATE shortlink_click_log SET code = ?", new_code), link, before);
}

bool prune_file_receipts(Connection& db, Time now, std::size_t limit) {
    return delete_lowest(db, "shortlink_click_batches", "keep_until", to_unix(now), limit);
}

bool prune_logged_clicks(Connection& db, PreciseTime before, std::size_t limit) {
    return delete_lowest(db, "shortlink_click_log", "clicked_us", before.time_since_epoch().count(), limit);
}

}  // namespace shortlink
