#include "service/stored_summaries.hpp"

#include <random>

#include "core/crypto.hpp"
#include "core/link.hpp"
#include "core/log.hpp"
#include "core/text.hpp"

namespace shortlink {
namespace {

constexpr std::size_t inbox_to_fold = 4096;
// An append does not learn how large the inbox is. It looks with a chance that grows with what it adds, which comes
// to one look for this many bytes, and spares the many links with few clicks a read.
constexpr std::size_t bytes_between_looks = 2048;
constexpr std::size_t days_in_one_read = 64;

Day day_of(Time time) { return std::chrono::floor<std::chrono::days>(time); }
int hour_part_of(Time hour) { return static_cast<int>(to_unix(hour) / 3600 % 24); }

void report_damage(bool sound, Subject subject) {
    if (!sound) {
        log(Severity::error, concat("a row of shortlink_stats for ", quote(link_key(subject.space, subject.name)),
                                    " is damaged; some of its clicks are left out"));
    }
}

// Calls `take` with the hour's part and the bytes of each summary in an inbox.
template <typename Take>
void for_each_in_inbox(std::string_view inbox, Take take) {
    for (ByteReader in(inbox); !in.at_end();) {
        const std::string_view summary = in.text();
        take(hour_part_of(first_hour_of(summary)), summary);
    }
}

void fold_inbox(Connection& db, Subject subject, Day day) {
    std::map<int, Summary> parts;
    for (const StatsPart& inbox : load_stats_parts(db, subject, {{inbox_part}}, day, day)) {
        for_each_in_inbox(inbox.summary, [&](int hour, std::string_view summary) {
            parts[hour].merge(summary);
            report_damage(parts[whole_day_part].merge(summary), subject);
        });
    }
    if (parts.empty()) {
        return;
    }
    std::vector<int> numbers;
    for (const auto& [number, summary] : parts) {
        numbers.push_back(number);
    }
    for (const StatsPart& stored : load_stats_parts(db, subject, numbers, day, day)) {
        report_damage(parts[stored.part].merge_run(stored.summary), subject);
    }
    std::vector<StatsPart> folded;
    for (auto& [number, summary] : parts) {
        folded.push_back({number, summary.encode_run()});
    }
    replace_inbox(db, subject, day, folded);
}

void add_summaries(Connection& db, const std::vector<SubjectSummary>& summaries) {
    std::mt19937_64 random(random_number());
    std::vector<InboxAddition> additions;
    additions.reserve(summaries.size());
    std::map<std::pair<std::string_view, Day>, std::vector<std::string_view>> to_look_at;
    for (const SubjectSummary& summary : summaries) {
        additions.push_back({{summary.space, summary.subject}, day_of(summary.hour), summary.run});
        if (random() % bytes_between_looks < summary.run.size()) {
            std::vector<std::string_view>& names = to_look_at[{summary.space, day_of(summary.hour)}];
            if (names.empty() || names.back() != summary.subject) {
                names.emplace_back(summary.subject);
            }
        }
    }
    append_to_inboxes(db, additions);
    for (const auto& [place, names] : to_look_at) {
        const auto& [space, day] = place;
        for (const std::string& name : find_large_inboxes(db, space, day, names, inbox_to_fold)) {
            fold_inbox(db, {space, name}, day);
        }
    }
}

// For less than a day, and within one.
void merge_hours(Connection& db, Subject subject, Time from, Time to, Summary& total) {
    if (from >= to) {
        return;
    }
    std::vector<int> parts{inbox_part};
    for (Time hour = from; hour < to; hour += std::chrono::hours(1)) {
        parts.push_back(hour_part_of(hour));
    }
    for (const StatsPart& stored : load_stats_parts(db, subject, parts, day_of(from), day_of(from))) {
        if (stored.part != inbox_part) {
            report_damage(total.merge_run(stored.summary), subject);
            continue;
        }
        for_each_in_inbox(stored.summary, [&](int hour, std::string_view summary) {
            if (hour >= parts[1] && hour <= parts.back()) {
                report_damage(total.merge(summary), subject);
            }
        });
    }
}

void merge_days(Connection& db, Subject subject, Day first, Day last, Summary& total) {
    const std::vector<Day> days = load_stats_days(db, subject, first, last);
    for_each_chunk(std::span(days), days_in_one_read, [&](std::span<const Day> chunk) {
        for (const StatsPart& stored :
             load_stats_parts(db, subject, {{whole_day_part, inbox_part}}, chunk.front(), chunk.back())) {
            report_damage(total.merge_run(stored.summary), subject);
        }
    });
}

}  // namespace

void save_summaries(Connection& db, const BatchSummaries& summaries) {
    std::vector<TotalAddition> totals;
    totals.reserve(summaries.links.size());
    for (const SubjectSummary& link : summaries.links) {
        if (link.clicks > 0) {
            totals.push_back({{link.space, link.subject}, link.clicks, link.last_clicked_at});
        }
    }
    add_to_totals(db, totals);
    add_summaries(db, summaries.links);
    // Last, since every node wants these rows.
    add_summaries(db, summaries.across_links);
}

Summary load_summary(Connection& db, Subject subject, Time from, Time to) {
    Summary total;
    const Time days_start = std::min<Time>(std::chrono::ceil<std::chrono::days>(from), to);
    const Time days_end = std::max<Time>(day_of(to), days_start);
    merge_hours(db, subject, from, days_start, total);
    if (days_start < days_end) {
        merge_days(db, subject, day_of(days_start), day_of(days_end) - std::chrono::days(1), total);
    }
    merge_hours(db, subject, days_end, to, total);
    return total;
}

}  // namespace shortlink
