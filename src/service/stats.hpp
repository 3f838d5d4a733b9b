// What one caller can learn about clicks. Any thread but the event loop; throws StoreError.
#pragma once

#include <array>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "clicks/dimension.hpp"
#include "core/logged_click.hpp"
#include "core/problem.hpp"
#include "service/node.hpp"
#include "service/scope.hpp"

namespace shortlink {

// From `from` up to, but without, `to`. By default all time.
struct Period {
    Time from{};
    Time to = latest_time;

    // Stats are kept by the hour.
    Period in_whole_hours() const {
        return {std::chrono::floor<std::chrono::hours>(from), std::chrono::ceil<std::chrono::hours>(to)};
    }
};

// Only the hours in which something happened.
using HourlyCounts = std::map<Time, std::uint64_t>;

// Of clicks made here; a link's imported clicks are not included.
struct ClickReport {
    std::uint64_t clicks = 0;
    std::uint64_t bot_clicks = 0;
    std::uint64_t visitors = 0;
    HourlyCounts hours;
    std::array<std::vector<ValueCount>, dimension_count> values;

    // Most clicks first.
    const std::vector<ValueCount>& by(Dimension dimension) const {
        return values.at(static_cast<std::size_t>(dimension));
    }
};

struct TopLink {
    Link link;             // With its counted_clicks of all time.
    std::uint64_t clicks;  // In the period.
};

struct OverallReport : ClickReport {
    std::uint64_t links = 0;  // That exist now.
    HourlyCounts links_created;
    std::vector<TopLink> top_links;
};

struct ClickPage {
    std::vector<LoggedClick> clicks;
    std::optional<ClickCursor> next;
};

class Stats {
public:
    Stats(Node& node, const Scope& scope, const Caller& caller) : node_(node), scope_(scope), caller_(caller) {}

    // `link` comes from Links, which has checked that the caller may reach it. Lists have `limit` entries at most.
    ClickReport of_link(const Link& link, Period period = {}, std::size_t limit = 100);

    // Across the caller's links, or for an admin across the namespace's. Only an admin may name another `owner`.
    Result<OverallReport> overall(std::optional<std::string> owner = {}, Period period = {}, std::size_t limit = 100);

    // The click log, newest first. Crawlers are not in it.
    ClickPage log_of(const Link& link, Period period, const std::optional<ClickCursor>& after, std::size_t limit);
    // Reads an index entry for each row that it counts.
    std::uint64_t count_log_of(const Link& link, Period period = {});

private:
    Node& node_;
    const Scope& scope_;
    const Caller& caller_;
};

}  // namespace shortlink
