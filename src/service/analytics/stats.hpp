// What one caller can learn about clicks. Any thread but the event loop; throws StoreError.
#pragma once

#include <array>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "core/base/problem.hpp"
#include "core/link/listing.hpp"
#include "core/visitor/dimension.hpp"
#include "core/visitor/logged_click.hpp"
#include "service/access/scope.hpp"
#include "store/search/search_index.hpp"
#include "store/store.hpp"

namespace shortlink {

// From `from` up to, but without, `to`. By default all time.
struct Period {
    Time from{};
    Time to = latest_time;
};

// By the start of the quarter hour, and only those in which something happened.
using TimedCounts = std::map<Time, std::uint64_t>;

struct RankedValues {
    std::vector<ValueCount> values;  // Most clicks first.
    std::uint64_t rest = 0;          // The clicks of all other values.
};

// Of clicks made here; a link's imported clicks are not included.
struct ClickReport {
    std::uint64_t clicks = 0;
    std::uint64_t bot_clicks = 0;
    std::uint64_t visitors = 0;
    TimedCounts series;
    std::array<RankedValues, dimension_count> lists;

    const RankedValues& by(Dimension dimension) const { return lists.at(static_cast<std::size_t>(dimension)); }
};

struct TopLink {
    Link link;             // With its clicks of all time.
    std::uint64_t clicks;  // In the period.
};

// Which clicks a report across links holds, by what their links had at the time. Empty strings do not filter.
struct ClickFilter {
    Owners owners{};
    std::string campaign{};
    std::string channel{};
    std::string tag{};
};

struct LinksMade {
    std::uint64_t existing = 0;
    TimedCounts series;
};

struct OverallReport : ClickReport {
    std::vector<TopLink> top_links;  // Its list among the others has only the rest.
    std::optional<LinksMade> links;  // Only with no filter but the owner.
};

struct ClickPage {
    std::vector<LoggedClick> clicks;
    std::optional<ClickCursor> next;
};

class Stats {
public:
    Stats(Store& store, SearchIndex& index, const Scope& scope, const Caller& caller)
        : store_(store), index_(index), scope_(scope), caller_(caller) {}

    // `link` comes from Links, which has checked that the caller may reach it. Periods are whole quarter hours, and
    // lists have `limit` entries at most.
    ClickReport of_link(const Link& link, Period period = {}, std::size_t limit = 100);

    // Across all links within the caller's reach, unless the filter names owners. The list of campaigns has
    // `campaign_limit` entries at most, if that is given.
    Result<OverallReport> overall(const ClickFilter& filter = {}, Period period = {}, std::size_t limit = 100,
                                  std::optional<std::size_t> campaign_limit = {});

    // The clicks of all time of the same links, as far as they still exist, with their imported clicks.
    std::uint64_t total_clicks();

    // The filter is narrowed as Links::list() does.
    Result<RankedPage> most_clicked(LinkFilter filter, const std::optional<RankCursor>& after, std::size_t limit);

    // Clicks that are still on their way are erased too, and those after the call count.
    void erase(const Link& link);

    // The click log, newest first. Crawlers are not in it.
    ClickPage log_of(const Link& link, Period period, const std::optional<ClickCursor>& after, std::size_t limit);
    // Reads an index entry for each row that it counts.
    std::uint64_t count_log_of(const Link& link, Period period = {});

private:
    // Waits a while for the statistics of 1.0.0 to be converted, and then throws.
    Store& converted_store() const;

    Store& store_;
    SearchIndex& index_;
    const Scope& scope_;
    const Caller& caller_;
};

}  // namespace shortlink
