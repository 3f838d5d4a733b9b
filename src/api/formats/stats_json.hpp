// Reports on clicks, as the API writes them. Any thread.
#pragma once

#include <span>

#include "core/base/json.hpp"
#include "service/analytics/calendar.hpp"
#include "service/analytics/stats.hpp"

namespace shortlink {

struct StatsQuery {
    Period period;
    Calendar calendar;
    Interval interval = Interval::day;
    std::size_t limit = 0;
    bool is_csv = false;
};

Json report_to_json(const ClickReport& report, const StatsQuery& query);
Json overall_report_to_json(const OverallReport& report, const StatsQuery& query, const Scope& scope);

// Either of those as one table, with a row for each number.
std::string report_to_csv(const Json& report);

Json logged_clicks_to_json(std::span<const LoggedClick> log);

// Adds the lists of the table of dimensions to the schemas that openapi/stats.json has put into the document.
void describe_dimensions(Json& openapi);

}  // namespace shortlink
