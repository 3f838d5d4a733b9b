#include "api/formats/stats_json.hpp"

#include <nlohmann/json.hpp>

#include "core/text/text.hpp"
#include "transfer/text/csv.hpp"

namespace shortlink {
namespace {

constexpr std::size_t most_filled_points = 10'000;

Json series_to_json(const TimedCounts& counts, const StatsQuery& query, const char* name) {
    const Calendar& calendar = query.calendar;
    const auto& [from, to] = query.period;
    TimedCounts points;
    if (from < to && (to - from) / usual_length(query.interval) <= static_cast<std::int64_t>(most_filled_points)) {
        for (Time time = calendar.start_of(query.interval, from); time < to;
             time = calendar.start_after(query.interval, time)) {
            points.emplace_hint(points.end(), time, 0);
        }
    }
    // The counts are in order, so the calendar is asked only once for each point.
    std::uint64_t* point = nullptr;
    for (Time end = Time::min(); const auto& [quarter, count] : counts) {
        if (point == nullptr || quarter >= end) {
            const Time start = calendar.start_of(query.interval, quarter);
            point = &points[start];
            end = calendar.start_after(query.interval, start);
        }
        *point += count;
    }
    Json series = Json::array();
    for (const auto& [time, count] : points) {
        series.push_back({{"time", calendar.format(time)}, {name, count}});
    }
    return series;
}

// The report across links has all that a link's report has, so a list for one link is in both.
bool is_only_in_overall_report(const DimensionInfo& dimension) {
    return dimension.reach == DimensionReach::across_links;
}

void add_list_to_json(Json& json, const ClickReport& report, const DimensionInfo& dimension) {
    Json& list = json[dimension.name] = Json::array();
    for (const ValueCount& entry : report.by(dimension.number).values) {
        list.push_back({{"value", entry.value}, {"clicks", entry.clicks}});
    }
    json["rest"][dimension.name] = report.by(dimension.number).rest;
}

// Visitors choose these values, and in many countries a spreadsheet starts a new cell at a semicolon.
std::string with_guards_after_semicolons(std::string value) {
    for (std::size_t at = 0; (at = value.find(';', at)) != std::string::npos;) {
        const std::size_t start = value.find_first_not_of(" \"", ++at);
        if (start != std::string::npos && contains("=+-@", value.substr(start, 1))) {
            value.insert(at, "'");
        }
    }
    return value;
}

void append_report_list(std::string& csv, const Json& report, std::string_view list, const char* value) {
    for (const Json& entry : report.value(list, Json::array())) {
        append_csv_row(csv, {std::string(list), with_guards_after_semicolons(entry.at(value)),
                             with_guards_after_semicolons(entry.value("channel", "")), entry.at("clicks").dump()});
    }
}

}  // namespace

Json report_to_json(const ClickReport& report, const StatsQuery& query) {
    Json json{{"from", query.calendar.format(query.period.from)},
              {"to", query.calendar.format(query.period.to)},
              {"timezone", query.calendar.name()},
              {"interval", name_of(query.interval)},
              {"clicks", report.clicks},
              {"visitors", report.visitors},
              {"bot_clicks", report.bot_clicks}};
    json["series"] = series_to_json(report.series, query, "clicks");
    for (const DimensionInfo& dimension : dimensions) {
        if (dimension.is_plain_list() && !is_only_in_overall_report(dimension)) {
            add_list_to_json(json, report, dimension);
        }
    }
    return json;
}

Json overall_report_to_json(const OverallReport& report, const StatsQuery& query, const Scope& scope) {
    Json json = report_to_json(report, query);
    for (const DimensionInfo& dimension : dimensions) {
        if (dimension.is_plain_list() && is_only_in_overall_report(dimension)) {
            add_list_to_json(json, report, dimension);
        } else if (!dimension.is_plain_list()) {
            json["rest"][dimension.name] = report.by(dimension.number).rest;
        }
    }
    if (report.links) {
        json["links"] = report.links->existing;
        json["links_created"] = series_to_json(report.links->series, query, "links");
    }
    Json& top_links = json[info_of(Dimension::link).name] = Json::array();
    for (const auto& [link, clicks] : report.top_links) {
        top_links.push_back({{"code", link.code},
                             {"short_url", scope.short_url(link.code)},
                             {"url", link.url},
                             {"title", null_if_empty(link.title)},
                             {"clicks", clicks}});
    }
    Json& campaigns = json[info_of(Dimension::campaign).name] = Json::array();
    for (const ValueCount& cell : report.by(Dimension::campaign).values) {
        const auto [campaign, channel] = split_campaign_cell(cell.value);
        campaigns.push_back({{"campaign", campaign}, {"channel", channel}, {"clicks", cell.clicks}});
    }
    return json;
}

std::string report_to_csv(const Json& report) {
    std::string csv;
    append_csv_row(csv, {"list", "value", "channel", "clicks"});
    for (const char* total : {"clicks", "visitors", "bot_clicks"}) {
        append_csv_row(csv, {"totals", total, "", report.at(total).dump()});
    }
    append_report_list(csv, report, "series", "time");
    for (const DimensionInfo& dimension : dimensions) {
        const char* value = dimension.number == Dimension::link ? "code" : "campaign";
        append_report_list(csv, report, dimension.name, dimension.is_plain_list() ? "value" : value);
        // No value is empty, so that stands for the rest.
        if (const Json rest = report.at("rest").value(dimension.name, Json(0)); rest != 0) {
            append_csv_row(csv, {std::string(dimension.name), "", "", rest.dump()});
        }
    }
    return csv;
}

Json logged_clicks_to_json(std::span<const LoggedClick> log) {
    Json clicks = Json::array();
    for (const LoggedClick& click : log) {
        clicks.push_back({{"time", format_time(whole_seconds(click.time))},
                          {"ip", null_if_empty(click.ip)},
                          {"referrer", null_if_empty(click.referrer)},
                          {"user_agent", null_if_empty(click.user_agent)},
                          {"language", null_if_empty(click.language)},
                          {"accept", null_if_empty(click.accept)}});
    }
    return clicks;
}

void describe_dimensions(Json& openapi) {
    Json& schemas = openapi["components"]["schemas"];
    for (const DimensionInfo& dimension : dimensions) {
        schemas["StatsRest"]["properties"][dimension.name] = {{"type", "integer"}};
        if (dimension.is_plain_list()) {
            Json& schema =
                is_only_in_overall_report(dimension) ? schemas["OverallStats"]["allOf"][1] : schemas["Stats"];
            schema["required"].push_back(dimension.name);
            schema["properties"][dimension.name] = {{"type", "array"},
                                                    {"items", {{"$ref", "#/components/schemas/StatsValue"}}},
                                                    {"description", dimension.description}};
        }
    }
}

}  // namespace shortlink
