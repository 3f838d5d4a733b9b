// In 1.0.0, a subject had up to 26 rows for a day: parts 0 to 23 for its hours, 24 for the sum of those, and 25 for an
// inbox of hours that were in neither. The subject `@` was the namespace, `@/NAME` an owner, and any other a link.
#include "store/statistics/conversion.hpp"

#include <map>

#include "core/base/log.hpp"
#include "core/text/escapes.hpp"
#include "core/text/text.hpp"
#include "store/migrations/schema.hpp"
#include "store/sql/link_keys.hpp"
#include "store/statistics/breakouts.hpp"
#include "store/statistics/folding.hpp"
#include "store/store.hpp"
#include "store/tables/links/key_scan.hpp"

namespace shortlink {
namespace {

constexpr std::size_t converted_in_one_step = 5000;
constexpr std::size_t summary_bytes_in_one_step = std::size_t{4} << 20U;
constexpr std::int64_t most_counted_rows = 10'000'000;

constexpr std::int64_t old_day_part = 24;
constexpr std::int64_t old_inbox_part = 25;

// Each of the three steps moves one batch, and is false if there was none.

bool convert_totals(Connection& db) {
    Rows rows = db.query(Sql(
        "SELECT namespace, code, clicks, last_clicked_at FROM shortlink_old_totals ORDER BY namespace, code LIMIT ?",
        converted_in_one_step));
    std::vector<std::string> keys;
    keys.reserve(rows.size());
    std::vector<LinkAddition> links;
    for (Row& row : rows) {
        // That time was of any use, so the summaries have to say when the last click was.
        links.push_back({keys.emplace_back(take_link_key(row)), {.clicks = row.integer(), .used_at = row.time()}});
    }
    add_to_link_stats(db, std::move(links));
    for_each_chunk(std::span<const std::string>(keys), 1000, [&](std::span<const std::string> chunk) {
        Sql sql("DELETE FROM shortlink_old_totals WHERE ");
        add_key_condition(sql, chunk);
        db.execute(sql);
    });
    return !rows.empty();
}

// ` FROM ... WHERE ...` for the first rows, as far as they are of one namespace and not too large together.
std::optional<Sql> next_old_summaries(Connection& db) {
    std::optional<std::string> space;
    std::string subject;
    std::int64_t part = 0;
    std::int64_t day = 0;
    std::size_t bytes = 0;
    for (Row& row : db.query(Sql("SELECT namespace, subject, part, day, LENGTH(summary) FROM shortlink_old_stats"
                                 " ORDER BY namespace, subject, part, day LIMIT ?",
                                 converted_in_one_step))) {
        const std::string row_space = row.text();
        if (space.value_or(row_space) != row_space || bytes >= summary_bytes_in_one_step) {
            break;
        }
        space = row_space;
        subject = row.text();
        part = row.integer();
        day = row.integer();
        bytes += row.natural();
    }
    if (!space) {
        return std::nullopt;
    }
    return Sql(
        " FROM shortlink_old_stats WHERE namespace = ? AND subject <= ?"
        " AND (subject < ? OR part < ? OR part = ? AND day <= ?)",
        *space, subject, subject, part, part, day);
}

class SummaryConverter {
public:
    void add(const std::string& space, const std::string& name, std::int64_t part, std::string_view run) {
        for (ByteReader in(run); !in.at_end();) {
            Summary summary;
            if (!summary.merge(in.text())) {
                log(Severity::error, concat("a row of 1.0.0's statistics for ", quote(link_key(space, name)),
                                            " is damaged; some of its clicks are left out"));
            }
            if (name == "@" || name.starts_with("@/")) {
                add_to_selections(space, name == "@" ? std::nullopt : std::optional(std::string_view(name).substr(2)),
                                  part, summary);
            } else {
                add_to_link(link_key(space, name), part, summary);
            }
        }
    }

    void save(Connection& db) {
        std::vector<std::string> keys;
        for (const auto& [key, link] : links_) {
            keys.push_back(key);
        }
        const std::vector<LinkTotals> stored = load_totals(db, keys);
        std::vector<LinkAddition> additions;
        for (auto& [key, link] : links_) {
            refine_times(link.totals, stored[additions.size()]);
            additions.push_back({key, link.totals, link.pieces});
        }
        add_link_pieces(db, std::move(additions), trees_);
        trees_.save(db);
    }

private:
    struct OldLink {
        LinkTotals totals;  // Only the times. The clicks have come with 1.0.0's totals.
        std::string pieces;
    };

    // A summary knows only hours. The time of the last use is exact, and is taken for a click's in the same hour.
    static void refine_times(LinkTotals& hours, const LinkTotals& stored) {
        if (hours.last_clicked_at == std::chrono::floor<std::chrono::hours>(stored.used_at)) {
            hours.last_clicked_at = stored.used_at;
            hours.first_clicked_at = stored.clicks == 1 ? hours.last_clicked_at : hours.first_clicked_at;
        }
    }

    void add_summed(const Subject& subject, std::int64_t part, Summary& summary) {
        const std::string run = summary.encode_run({});
        part == old_day_part ? trees_.add_summed_day(subject, run) : trees_.add_summed_hours(subject, run);
    }

    void add_to_selections(const std::string& space, std::optional<std::string_view> owner, std::int64_t part,
                           Summary& summary) {
        const Subject subject = Selection{owner}.subject_in(space);
        part == old_inbox_part ? trees_.add(subject, summary.encode_run({})) : add_summed(subject, part, summary);
        if (part != old_day_part) {
            add_breakouts(summary, space, owner, false, trees_);
        }
    }

    void add_to_link(const std::string& key, std::int64_t part, Summary& summary) {
        OldLink& link = links_[key];
        for (const auto& [hour, count] : summary.counts()) {
            if (count.clicks > 0) {
                link.totals.add({.first_clicked_at = hour, .last_clicked_at = hour});
            }
        }
        if (part == old_inbox_part) {
            link.pieces += summary.encode_run({});
        } else {
            add_summed(subject_of_link(key), part, summary);
        }
    }

    std::map<std::string, OldLink> links_;
    TreeAdditions trees_;
};

bool convert_summaries(Connection& db) {
    const std::optional<Sql> rows = next_old_summaries(db);
    if (!rows) {
        return false;
    }
    SummaryConverter converter;
    for (Row& row : db.query(Sql("SELECT namespace, subject, part, summary").add_sql(*rows))) {
        const std::string space = row.text();
        const std::string name = row.text();
        const std::int64_t part = row.integer();
        converter.add(space, name, part, row.text());
    }
    converter.save(db);
    db.execute(Sql("DELETE").add_sql(*rows));
    return true;
}

// They count towards a link's rank.
bool convert_imported_clicks(Connection& db, std::string& after) {
    Rows rows = read_links_after(db, "namespace, code, imported_clicks", after, converted_in_one_step);
    std::vector<std::string> keys;
    keys.reserve(rows.size());
    std::vector<LinkAddition> links;
    for (Row& row : rows) {
        after = keys.emplace_back(take_link_key(row));
        if (const std::int64_t clicks = row.integer(); clicks > 0) {
            links.push_back({.key = keys.back(), .imported_clicks = clicks});
        }
    }
    add_to_link_stats(db, std::move(links));
    return !rows.empty();
}

bool convert_batch(Connection& db, FoldHead& head) {
    switch (head.conversion) {
        case Conversion::totals: return convert_totals(db);
        case Conversion::summaries: return convert_summaries(db);
        default: return convert_imported_clicks(db, head.converted_to);
    }
}

std::string rows_left_in(Connection& db, std::string_view table) {
    if (!db.query(Sql(concat("SELECT 1 FROM ", table, " LIMIT 1 OFFSET ?"), most_counted_rows)).empty()) {
        return concat("over ", most_counted_rows, " rows left");
    }
    return concat(db.query(Sql(concat("SELECT COUNT(*) FROM ", table))).at(0).integer(), " rows left");
}

}  // namespace

bool convert_some_statistics(Connection& db) {
    FoldHead head;
    in_transaction(db, [&](Connection&) {
        head = lock_fold_head(db);
        if (head.conversion != Conversion::done && !convert_batch(db, head)) {
            head.conversion = static_cast<Conversion>(static_cast<int>(head.conversion) + 1);
        }
        save_fold_head(db, head);
    });
    if (head.conversion == Conversion::done) {
        drop_old_statistics(db);
    }
    return head.conversion != Conversion::done;
}

std::string describe_conversion(Connection& db) {
    const FoldHead head = read_stats_head(db).folded;
    switch (head.conversion) {
        case Conversion::totals: return "step 1 of 3, totals, " + rows_left_in(db, "shortlink_old_totals");
        case Conversion::summaries: return "step 2 of 3, summaries, " + rows_left_in(db, "shortlink_old_stats");
        default: return "step 3 of 3, imported clicks, after the link " + quote(head.converted_to);
    }
}

}  // namespace shortlink
