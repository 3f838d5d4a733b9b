// Summaries of clicks, as bytes that this layer does not read, and each link's total. Not on the event loop.
//
// A subject, such as a link, has up to 26 rows for a UTC day. An upload only appends to the day's inbox, which needs
// no read. An inbox that has grown is folded into the row of the whole day and the rows of its hours, and deleted.
// So a whole day is its row plus its inbox, and most links never have more than the inbox.
#pragma once

#include <chrono>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "store/connection.hpp"

namespace shortlink {

using Day = std::chrono::sys_days;

// Parts 0 to 23 are the hours.
inline constexpr int whole_day_part = 24;
inline constexpr int inbox_part = 25;

struct Subject {
    std::string_view space;
    std::string_view name;
};

struct StatsPart {
    int part;
    std::string summary;
};

struct InboxAddition {
    Subject subject;
    Day day;
    std::string_view summary;
};

// Locks the rows in the order given, until the transaction ends.
void append_to_inboxes(Connection& db, std::span<const InboxAddition> additions);

// Those of `names` whose inbox for that day has at least `size` bytes.
std::vector<std::string> find_large_inboxes(Connection& db, std::string_view space, Day day,
                                            std::span<const std::string_view> names, std::size_t size);

// In one statement, so that a fold cannot come between the parts. Both days are included.
std::vector<StatsPart> load_stats_parts(Connection& db, Subject subject, std::span<const int> parts, Day first,
                                        Day last);

// The days that have clicks, in order.
std::vector<Day> load_stats_days(Connection& db, Subject subject, Day first, Day last);

// Writes the parts and deletes the inbox, which the transaction must have locked.
void replace_inbox(Connection& db, Subject subject, Day day, std::span<const StatsPart> parts);

struct TotalAddition {
    Subject link;
    std::uint64_t clicks;
    Time last_clicked_at;
};

void add_to_totals(Connection& db, std::span<const TotalAddition> additions);

// These two read shortlink_link_counts, for one owner or for all.
std::uint64_t count_links(Connection& db, std::string_view space, const std::optional<std::string>& owner);
std::vector<std::pair<Time, std::uint64_t>> load_links_created(Connection& db, std::string_view space,
                                                               const std::optional<std::string>& owner, Time from,
                                                               Time to);

}  // namespace shortlink
