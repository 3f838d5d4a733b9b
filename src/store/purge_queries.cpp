#include "store/purge_queries.hpp"

#include <algorithm>

#include "store/link_table.hpp"
#include "store/row_inserter.hpp"

namespace shortlink {
namespace {

constexpr std::string_view idle_walk = "idle";

std::string take_link_key(Row& row) {
    const std::string space = row.text();
    return link_key(space, row.text());
}

// Two plain ranges of the primary key, since not every database plans a comparison of rows as one.
Rows links_after(Connection& db, const std::string& key, std::size_t limit) {
    const auto select = [&](const Sql& condition, std::size_t most) {
        return db.query(Sql("SELECT namespace, code, state, updated_at FROM shortlink_links WHERE ")
                            .add_sql(condition)
                            .add(" LIMIT ?", most));
    };
    Rows rows = select(Sql("namespace = ? AND code > ? ORDER BY code", space_of(key), code_of(key)), limit);
    if (rows.size() < limit) {
        for (Row& row : select(Sql("namespace > ? ORDER BY namespace, code", space_of(key)), limit - rows.size())) {
            rows.push_back(std::move(row));
        }
    }
    return rows;
}

}  // namespace

Time agreed_time(Connection& db) {
    const Sql select(db.dialect().is_mysql() ? "SELECT UNIX_TIMESTAMP()" : "SELECT strftime('%s', 'now')");
    return std::min(db.query(select).at(0).time(), current_time());
}

std::vector<Expiry> find_expiries(Connection& db, Time time, std::size_t limit) {
    std::vector<Expiry> expiries;
    for (Row& row : db.query(Sql("SELECT expires_at, namespace, code FROM shortlink_expiries"
                                 " WHERE expires_at <= ? ORDER BY expires_at LIMIT ?",
                                 time, limit))) {
        expiries.push_back({row.time(), take_link_key(row)});
    }
    return expiries;
}

void forget_expiry(Connection& db, const Expiry& expiry) {
    db.execute(Sql("DELETE FROM shortlink_expiries WHERE expires_at = ? AND namespace = ? AND code = ?", expiry.time,
                   space_of(expiry.key), code_of(expiry.key)));
}

std::unordered_map<std::string, Time> load_last_clicks(Connection& db, std::span<const std::string> keys) {
    std::unordered_map<std::string, Time> times;
    for_each_chunk(keys, 1000, [&](std::span<const std::string> chunk) {
        Sql select("SELECT namespace, code, last_clicked_at FROM shortlink_totals WHERE ");
        add_key_condition(select, chunk);
        for (Row& row : db.query(select)) {
            const std::string key = take_link_key(row);
            times[key] = row.time();
        }
    });
    return times;
}

void restart_idle_time(Connection& db, std::span<const Link* const> links, Time now) {
    RowInserter totals(db, std::string(db.dialect().insert_ignore()) +
                               " INTO shortlink_totals (namespace, code, clicks, last_clicked_at)");
    for (const Link* link : links) {
        if (link->updated_at < now && link->state != LinkState::deleted) {
            totals.add(link->space, link->code, 0, now);
        }
    }
    totals.finish();
}

Walk read_walk(Connection& db) {
    Rows rows = db.query(Sql("SELECT last_key, stepped_us FROM shortlink_walks WHERE name = ?", idle_walk));
    if (rows.empty()) {
        db.execute(Sql(db.dialect().insert_ignore())
                       .add(" INTO shortlink_walks (name, last_key, stepped_us) VALUES (?, '', 0)", idle_walk));
        return {};
    }
    return {rows[0].text(), rows[0].precise_time()};
}

bool move_walk(Connection& db, const Walk& from, const Walk& to) {
    return db.execute(Sql("UPDATE shortlink_walks SET last_key = ?, stepped_us = ? WHERE name = ? AND stepped_us = ?",
                          to.last_key, to.stepped_at, idle_walk, from.stepped_at)) > 0;
}

WalkStep find_untouched(Connection& db, const std::string& after, Time time, std::size_t limit) {
    WalkStep step;
    Rows rows = links_after(db, after, limit);
    for (Row& row : rows) {
        step.last_key = take_link_key(row);
        const auto state = static_cast<LinkState>(row.integer());
        if (state != LinkState::deleted && row.time() <= time) {
            step.untouched.push_back(step.last_key);
        }
    }
    if (rows.size() < limit) {
        step.last_key.clear();
    }
    auto last_clicks = load_last_clicks(db, step.untouched);
    std::erase_if(step.untouched, [&](const std::string& key) { return last_clicks[key] > time; });
    return step;
}

}  // namespace shortlink
