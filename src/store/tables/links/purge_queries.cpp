#include "store/tables/links/purge_queries.hpp"

#include <algorithm>

#include "store/tables/clicks/link_stats.hpp"
#include "store/tables/links/key_scan.hpp"
#include "store/tables/links/link_table.hpp"

namespace shortlink {
namespace {

constexpr std::string_view idle_walk = "idle";

}  // namespace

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

void remember_expiry(Connection& db, const Expiry& expiry) {
    db.execute(Sql(db.dialect().insert_ignore())
                   .add(" INTO shortlink_expiries (expires_at, namespace, code) VALUES ")
                   .add_row(expiry.time, space_of(expiry.key), code_of(expiry.key)));
}

std::unordered_map<std::string, Time> load_last_clicks(Connection& db, std::span<const std::string> keys) {
    std::unordered_map<std::string, Time> times;
    for (std::size_t place = 0; const LinkTotals& totals : load_totals(db, keys)) {
        times[keys[place++]] = totals.used_at;
    }
    return times;
}

void restart_idle_time(Connection& db, std::span<const Link* const> links, Time now) {
    std::vector<std::string> keys;
    for (const Link* link : links) {
        if (link->updated_at < now && link->state != LinkState::deleted) {
            keys.push_back(link->key());
        }
    }
    note_use(db, keys, now);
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
    Rows rows = read_links_after(db, "namespace, code, state, updated_at", after, limit);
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
