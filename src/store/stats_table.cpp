#include "store/stats_table.hpp"

#include "core/text.hpp"
#include "store/row_inserter.hpp"

namespace shortlink {
namespace {

constexpr std::string_view insert_stats = "INSERT INTO shortlink_stats (namespace, subject, part, day, summary)";
constexpr std::string_view stats_key = "namespace, subject, part, day";

std::int64_t day_number(Day day) { return day.time_since_epoch().count(); }

Sql select_of_subject(std::string_view columns, Subject subject, std::span<const int> parts, Day first, Day last) {
    Sql sql(concat("SELECT ", columns, " FROM shortlink_stats WHERE namespace = ? AND subject = ? AND part IN "),
            subject.space, subject.name);
    return sql.add_list(parts).add(" AND day BETWEEN ? AND ?", day_number(first), day_number(last));
}

Sql select_link_counts(std::string_view columns, std::string_view space, const std::optional<std::string>& owner) {
    Sql sql(concat("SELECT ", columns, " FROM shortlink_link_counts WHERE namespace = ?"), space);
    return owner ? sql.add(" AND owner = ?", *owner) : sql;
}

}  // namespace

void append_to_inboxes(Connection& db, std::span<const InboxAddition> additions) {
    const std::string append = "summary = " + db.dialect().joined_blobs("summary", "{new:summary}");
    RowInserter rows(db, std::string(insert_stats), db.dialect().on_conflict(stats_key, append));
    for (const auto& [subject, day, summary] : additions) {
        rows.add(subject.space, subject.name, inbox_part, day_number(day), Blob{summary});
    }
    rows.finish();
}

std::vector<std::string> find_large_inboxes(Connection& db, std::string_view space, Day day,
                                            std::span<const std::string_view> names, std::size_t size) {
    std::vector<std::string> large;
    for_each_chunk(names, 500, [&](std::span<const std::string_view> chunk) {
        Sql sql("SELECT subject FROM shortlink_stats WHERE namespace = ? AND subject IN ", space);
        sql.add_list(chunk).add(" AND part = ? AND day = ? AND LENGTH(summary) >= ?", inbox_part, day_number(day),
                                size);
        for (Row& row : db.query(sql)) {
            large.push_back(row.text());
        }
    });
    return large;
}

std::vector<StatsPart> load_stats_parts(Connection& db, Subject subject, std::span<const int> parts, Day first,
                                        Day last) {
    std::vector<StatsPart> found;
    for (Row& row : db.query(select_of_subject("part, summary", subject, parts, first, last))) {
        found.push_back({static_cast<int>(row.integer()), row.text()});
    }
    return found;
}

std::vector<Day> load_stats_days(Connection& db, Subject subject, Day first, Day last) {
    std::vector<Day> days;
    for (Row& row : db.query(select_of_subject("DISTINCT day", subject, {{whole_day_part, inbox_part}}, first, last)
                                 .add(" ORDER BY day"))) {
        days.emplace_back(std::chrono::days(row.integer()));
    }
    return days;
}

void replace_inbox(Connection& db, Subject subject, Day day, std::span<const StatsPart> parts) {
    RowInserter rows(db, std::string(insert_stats), db.dialect().on_conflict(stats_key, "summary = {new:summary}"));
    for (const StatsPart& part : parts) {
        rows.add(subject.space, subject.name, part.part, day_number(day), Blob{part.summary});
    }
    rows.finish();
    db.execute(Sql("DELETE FROM shortlink_stats WHERE namespace = ? AND subject = ? AND part = ? AND day = ?",
                   subject.space, subject.name, inbox_part, day_number(day)));
}

void add_to_totals(Connection& db, std::span<const TotalAddition> additions) {
    const std::string add = concat("clicks = clicks + {new:clicks}, last_clicked_at = ", db.dialect().greatest(),
                                   "(last_clicked_at, {new:last_clicked_at})");
    RowInserter rows(db, "INSERT INTO shortlink_totals (namespace, code, clicks, last_clicked_at)",
                     db.dialect().on_conflict("namespace, code", add));
    for (const auto& [link, clicks, last_clicked_at] : additions) {
        rows.add(link.space, link.name, clicks, last_clicked_at);
    }
    rows.finish();
}

std::uint64_t count_links(Connection& db, std::string_view space, const std::optional<std::string>& owner) {
    return db.query(select_link_counts("SUM(created - deleted)", space, owner)).at(0).natural();
}

std::vector<std::pair<Time, std::uint64_t>> load_links_created(Connection& db, std::string_view space,
                                                               const std::optional<std::string>& owner, Time from,
                                                               Time to) {
    std::vector<std::pair<Time, std::uint64_t>> hours;
    for (Row& row : db.query(select_link_counts("hour, SUM(created)", space, owner)
                                 .add(" AND hour >= ? AND hour < ? AND created > 0 GROUP BY hour", from, to))) {
        const Time hour = row.time();
        hours.emplace_back(hour, row.natural());
    }
    return hours;
}

}  // namespace shortlink
