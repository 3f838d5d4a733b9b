#include "store/tables/clicks/link_stats.hpp"

#include <endian.h>

#include <algorithm>
#include <map>
#include <unordered_map>

#include "core/link/link.hpp"
#include "core/text/text.hpp"
#include "store/sql/link_keys.hpp"
#include "store/sql/row_inserter.hpp"
#include "store/tables/clicks/recent_clicks.hpp"

namespace shortlink {
namespace {

constexpr std::size_t link_stats_in_one_statement = 2000;

// Most links are clicked once, so in a new row each time is NULL if it equals the one before it.
constexpr std::string_view last_click_sql = "COALESCE(last_clicked_at, first_clicked_at)";
constexpr std::string_view last_use_sql = "COALESCE(used_at, last_clicked_at, first_clicked_at)";

using LinkAdditions = std::span<const LinkAddition* const>;

// Calls `take` with the place among `keys`, and the `columns`, of each row that there is.
template <typename Take>
void read_by_link(Connection& db, std::string_view table, std::string_view columns, std::span<const std::string> keys,
                  Take take) {
    for_each_chunk(keys, link_stats_in_one_statement, [&](std::span<const std::string> chunk) {
        Sql sql(concat("SELECT namespace, code, ", columns, " FROM ", table, " WHERE "));
        add_key_condition(sql, chunk);
        std::unordered_map<std::string, Row> rows;
        for (Row& row : db.query(sql)) {
            std::string key = take_link_key(row);
            rows.emplace(std::move(key), std::move(row));
        }
        for (const std::string& key : chunk) {
            if (const auto found = rows.find(key); found != rows.end()) {
                Row row = found->second;
                take(static_cast<std::size_t>(&key - keys.data()), row);
            }
        }
    });
}

void add_unconverted_totals(Connection& db, std::span<const std::string> keys, std::vector<LinkTotals>& totals) {
    try {
        read_by_link(db, "shortlink_old_totals", "clicks, last_clicked_at", keys, [&](std::size_t place, Row& row) {
            totals[place].add({.clicks = row.integer(), .used_at = row.time()});
        });
    } catch (const StoreError& error) {
        // The conversion has just ended, so the read will be repeated.
        if (error.kind() != StoreError::Kind::no_table) {
            throw;
        }
    }
}

class RankChanges {
public:
    void move(std::string_view key, std::int64_t before, std::int64_t after) {
        if (before != after && before >= fewest_ranked_clicks) {
            removed_[{space_of(key), before}].push_back(code_of(key));
        }
        if (before != after && after >= fewest_ranked_clicks) {
            added_.emplace_back(space_of(key), after, code_of(key));
        }
    }

    void save(Connection& db) {
        // SQLite limits how deep a condition may be.
        constexpr std::size_t most_alternatives = 100;
        for (auto group = removed_.begin(); group != removed_.end();) {
            Sql sql("DELETE FROM shortlink_ranks WHERE ");
            for (std::size_t count = 0; count < most_alternatives && group != removed_.end(); ++count, ++group) {
                sql.add(count == 0 ? "" : " OR ");
                sql.add("namespace = ? AND clicks = ? AND code IN ", group->first.first, group->first.second);
                sql.add_list(group->second);
            }
            db.execute(sql);
        }
        std::ranges::sort(added_);
        RowInserter rows(db, concat(db.dialect().insert_ignore(), " INTO shortlink_ranks (namespace, clicks, code)"));
        for (const auto& [space, clicks, code] : added_) {
            rows.add(space, clicks, code);
        }
        rows.finish();
    }

private:
    std::map<std::pair<std::string_view, std::int64_t>, std::vector<std::string_view>> removed_;
    std::vector<std::tuple<std::string_view, std::int64_t, std::string_view>> added_;
};

// Comparing the keys themselves would take a sixth of a fold's time, so most pairs are told apart by a number: the
// eight bytes that follow what all keys start with.
std::vector<const LinkAddition*> in_key_order(std::span<const LinkAddition> additions) {
    std::string_view shared = additions.empty() ? std::string_view() : additions.front().key;
    for (const LinkAddition& link : additions) {
        shared = {shared.begin(), std::ranges::mismatch(shared, link.key).in1};
    }
    std::vector<std::pair<std::uint64_t, const LinkAddition*>> order;
    order.reserve(additions.size());
    for (const LinkAddition& link : additions) {
        std::uint64_t bytes = 0;
        link.key.copy(reinterpret_cast<char*>(&bytes), sizeof bytes, shared.size());
        order.emplace_back(be64toh(bytes), &link);
    }
    std::ranges::sort(order, [](const auto& a, const auto& b) {
        return a.first != b.first ? a.first < b.first : a.second->key < b.second->key;
    });
    std::vector<const LinkAddition*> sorted(order.size());
    std::ranges::transform(order, sorted.begin(), [](const auto& entry) { return entry.second; });
    return sorted;
}

std::string adding_to_held_row(const Dialect& dialect) {
    const auto extreme = [](std::string_view column, std::string_view comparison, std::string_view held,
                            std::string_view given) {
        return concat(", ", column, " = CASE WHEN ", held, " IS NULL OR ", given, comparison, held, " THEN ", given,
                      " ELSE ", held, " END");
    };
    // MySQL assigns from left to right, so each time has to come before those that stand in for it.
    return dialect.on_conflict(
        "namespace, code",
        concat("clicks = clicks + {new:clicks}, imported_clicks = COALESCE({new:imported_clicks}, imported_clicks),"
               " inbox = ",
               dialect.joined_blobs("inbox", "{new:inbox}"), ", used_at = ", dialect.greatest(), "(", last_use_sql,
               ", COALESCE({new:used_at}, {new:last_clicked_at}, {new:first_clicked_at}))",
               extreme("last_clicked_at", " > ", last_click_sql,
                       "COALESCE({new:last_clicked_at}, {new:first_clicked_at})"),
               extreme("first_clicked_at", " < ", "first_clicked_at", "{new:first_clicked_at}")));
}

bool is_single_click(const LinkAddition* link) {
    const LinkTotals& totals = link->totals;
    return totals.clicks == 1 && !link->imported_clicks && totals.first_clicked_at == totals.used_at &&
           totals.last_clicked_at == totals.used_at;
}

// Parsing values is much of what a row costs the server, so it pays to leave columns to their defaults. Spider cannot
// take that, as RowInserter explains, and SQLite parses no values.
bool are_link_stats_in_innodb(Connection& db) {
    try {
        return !db.query(Sql("SELECT 1 FROM information_schema.tables WHERE table_schema = DATABASE()"
                             " AND table_name = 'shortlink_link_stats' AND engine = 'InnoDB'"))
                    .empty();
    } catch (const StoreError& error) {
        if (error.kind() != StoreError::Kind::no_table) {
            throw;
        }
        return false;
    }
}

// True if all the rows are known to be new.
bool upsert_link_stats(Connection& db, LinkAdditions additions, bool uses_defaults) {
    const std::string add = adding_to_held_row(db.dialect());
    RowInserter singles(db, "INSERT INTO shortlink_link_stats (namespace, code, first_clicked_at, inbox)", add);
    RowInserter others(db,
                       "INSERT INTO shortlink_link_stats (namespace, code, clicks, imported_clicks, first_clicked_at,"
                       " last_clicked_at, used_at, counts_from_us, inbox)",
                       add);
    const auto unless_same = [](std::optional<Time> time, std::optional<Time> before) {
        return time == before ? std::nullopt : time;
    };
    // Every other row goes first. InnoDB takes neighbours in a row for an append, and splits a page where they go in,
    // which among older rows leaves the pages a third full.
    for (const std::size_t first : {0U, 1U}) {
        for (std::size_t place = first; place < additions.size(); place += 2) {
            const LinkAddition& link = *additions[place];
            const LinkTotals& totals = link.totals;
            if (uses_defaults && is_single_click(&link)) {
                singles.add(space_of(link.key), code_of(link.key), totals.first_clicked_at, Blob{link.pieces});
            } else {
                others.add(space_of(link.key), code_of(link.key), totals.clicks, link.imported_clicks,
                           totals.first_clicked_at, unless_same(totals.last_clicked_at, totals.first_clicked_at),
                           unless_same(totals.used_at, totals.last_clicked_at), std::nullopt, Blob{link.pieces});
            }
        }
    }
    singles.finish();
    others.finish();
    return db.dialect().counts_updates_twice() && singles.affected() + others.affected() == additions.size();
}

// Moves the ranks of links whose rows have just been added to, and notes those whose inboxes are full.
void follow_additions(Connection& db, LinkAdditions additions, bool are_new, std::vector<std::string>& full) {
    RankChanges ranks;
    std::vector<std::string> keys;
    std::vector<const LinkAddition*> to_read;
    for (const LinkAddition* addition : additions) {
        const LinkAddition& link = *addition;
        if (are_new && !link.imported_clicks) {
            ranks.move(link.key, 0, link.totals.clicks);
        } else if (link.totals.clicks > 0 || link.imported_clicks || !link.pieces.empty()) {
            keys.emplace_back(link.key);
            to_read.push_back(&link);
        }
    }
    read_by_link(db, "shortlink_link_stats", "clicks, imported_clicks, LENGTH(inbox)", keys,
                 [&](std::size_t place, Row& row) {
                     const LinkAddition& link = *to_read[place];
                     const std::int64_t counted = row.integer();
                     const std::int64_t imported = row.integer();
                     const std::int64_t before =
                         counted - link.totals.clicks + (link.imported_clicks ? link.imported_before : imported);
                     ranks.move(link.key, before, counted + imported);
                     if (row.natural() >= full_inbox_size) {
                         full.emplace_back(link.key);
                     }
                 });
    ranks.save(db);
}

// Takes the link out of the ranking, and puts it back under `new_key` unless that is empty.
void move_rank(Connection& db, const std::string& key, std::string_view new_key) {
    RankChanges ranks;
    read_by_link(db, "shortlink_link_stats", "clicks + COALESCE(imported_clicks, 0)", {&key, 1},
                 [&](std::size_t, Row& row) {
                     const std::int64_t clicks = row.integer();
                     ranks.move(key, clicks, 0);
                     ranks.move(new_key, 0, new_key.empty() ? 0 : clicks);
                 });
    ranks.save(db);
}

}  // namespace

std::vector<LinkTotals> load_totals(Connection& db, std::span<const std::string> keys) {
    std::vector<LinkTotals> totals;
    const auto read_folded = [&](Conversion conversion) {
        totals.assign(keys.size(), {});
        read_by_link(db, "shortlink_link_stats",
                     concat("clicks, first_clicked_at, ", last_click_sql, ", ", last_use_sql), keys,
                     [&](std::size_t place, Row& row) {
                         totals[place] = {row.integer(), row.optional_time(), row.optional_time(), row.time()};
                     });
        if (conversion == Conversion::totals) {
            add_unconverted_totals(db, keys, totals);
        }
    };
    const auto add_recent = [&](const ClickSet& recent) {
        for (std::size_t place = 0; place < keys.size(); ++place) {
            if (const std::optional<std::uint32_t> link = recent.links().look_up(keys[place])) {
                totals[place].add(recent.totals(*link));
            }
        }
    };
    if (!keys.empty()) {
        read_statistics(db, read_folded, add_recent);
    }
    return totals;
}

std::string load_link_inbox(Connection& db, const std::string& key) {
    std::string inbox;
    read_by_link(db, "shortlink_link_stats", "inbox", {&key, 1}, [&](std::size_t, Row& row) { inbox = row.text(); });
    return inbox;
}

std::vector<PreciseTime> load_counts_from(Connection& db, std::span<const std::string> keys) {
    std::vector<PreciseTime> times(keys.size());
    read_by_link(db, "shortlink_link_stats", "counts_from_us", keys,
                 [&](std::size_t place, Row& row) { times[place] = row.precise_time(); });
    return times;
}

std::vector<std::string> add_to_link_stats(Connection& db, std::vector<LinkAddition> additions) {
    const std::vector<const LinkAddition*> sorted = in_key_order(additions);
    const bool uses_defaults = std::ranges::any_of(sorted, is_single_click) && are_link_stats_in_innodb(db);
    std::vector<std::string> full;
    for_each_chunk(LinkAdditions(sorted), link_stats_in_one_statement, [&](LinkAdditions chunk) {
        const bool are_new = upsert_link_stats(db, chunk, uses_defaults);
        follow_additions(db, chunk, are_new, full);
    });
    return full;
}

void note_use(Connection& db, std::span<const std::string> keys, Time time) {
    std::vector<LinkAddition> uses;
    for (const std::string& key : keys) {
        uses.push_back({key, {.used_at = time}});
    }
    add_to_link_stats(db, std::move(uses));
}

std::vector<std::string> take_link_inboxes(Connection& db, std::span<const std::string> keys) {
    std::vector<std::string> inboxes(keys.size());
    read_by_link(db, "shortlink_link_stats", "inbox", keys,
                 [&](std::size_t place, Row& row) { inboxes[place] = row.text(); });
    for_each_chunk(keys, link_stats_in_one_statement, [&](std::span<const std::string> chunk) {
        Sql sql("UPDATE shortlink_link_stats SET inbox = ? WHERE ", Blob{});
        add_key_condition(sql, chunk);
        db.execute(sql);
    });
    return inboxes;
}

void reset_link_totals(Connection& db, const std::string& key, PreciseTime counts_from) {
    // Makes the row, or locks it, and spells out its used_at.
    note_use(db, {&key, 1}, Time());
    RankChanges ranks;
    read_by_link(db, "shortlink_link_stats", "clicks, imported_clicks", {&key, 1}, [&](std::size_t, Row& row) {
        const std::int64_t counted = row.integer();
        const std::int64_t imported = row.integer();
        ranks.move(key, counted + imported, imported);
    });
    ranks.save(db);
    db.execute(
        Sql("UPDATE shortlink_link_stats SET clicks = 0, first_clicked_at = NULL, last_clicked_at = NULL,"
            " counts_from_us = ? WHERE namespace = ? AND code = ?",
            counts_from, space_of(key), code_of(key)));
}

std::vector<std::size_t> places_with_link_stats(Connection& db, std::span<const std::string> keys) {
    std::vector<std::size_t> places;
    read_by_link(db, "shortlink_link_stats", "1", keys, [&](std::size_t place, Row&) { places.push_back(place); });
    return places;
}

void delete_link_stats(Connection& db, const std::string& key) {
    move_rank(db, key, {});
    db.execute(Sql("DELETE FROM shortlink_link_stats WHERE namespace = ? AND code = ?", space_of(key), code_of(key)));
}

void rename_link_stats(Connection& db, const std::string& key, std::string_view new_code) {
    move_rank(db, key, link_key(space_of(key), new_code));
    db.execute(Sql("UPDATE shortlink_link_stats SET code = ? WHERE namespace = ? AND code = ?", new_code, space_of(key),
                   code_of(key)));
}

}  // namespace shortlink
