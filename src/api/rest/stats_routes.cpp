// Statistics of one link, and of all.
#include <array>
#include <nlohmann/json.hpp>
#include <span>
#include <vector>

#include "api/formats/stats_json.hpp"
#include "api/rest/parameters.hpp"
#include "api/rest/routes.hpp"
#include "core/text/escapes.hpp"
#include "core/text/text.hpp"
#include "service/links/link_review.hpp"

namespace shortlink {
namespace {

constexpr std::chrono::days usual_stats_period{30};
constexpr std::int64_t most_campaign_cells = 100'000;

// Widened to whole hours of the time zone. Statistics are kept by the quarter hour, so those are exact in all zones.
Refusal read_stats_period(const Form& query, const Calendar& calendar, Period& period) {
    if (Refusal refusal = read_period(query, period, calendar)) {
        return refusal;
    }
    if (!find_field(query, "to")) {
        period.to = std::max(period.from, current_time() + std::chrono::seconds(1));
    }
    const Time last_second = period.to - std::chrono::seconds(1);
    if (!find_field(query, "from")) {
        period.from = calendar.start_of_date(calendar.date_of(last_second) - usual_stats_period + std::chrono::days(1));
    }
    period = {std::max(calendar.start_of(Interval::hour, period.from), Time()),
              calendar.start_after(Interval::hour, calendar.start_of(Interval::hour, last_second))};
    return {};
}

Result<StatsQuery> read_stats_query(const Result<Form>& query) {
    const Result<std::int64_t> limit = query.ok() ? integer_parameter(*query, "limit", 100, 1, 1000) : query.problem();
    if (!limit.ok()) {
        return limit.problem();
    }
    const std::optional<Interval> interval = parse_interval(find_field(*query, "interval").value_or("day"));
    if (!interval) {
        return field_problem("interval", "must be hour, day, week or month");
    }
    const std::string_view format = find_field(*query, "format").value_or("json");
    if (format != "json" && format != "csv") {
        return field_problem("format", "must be json or csv");
    }
    const std::optional<Calendar> calendar = Calendar::of_zone(text_parameter(*query, "timezone"));
    if (!calendar) {
        return field_problem("timezone", concat("must be a name from tzdata such as Europe/Berlin, not ",
                                                quote(text_parameter(*query, "timezone"))))
            .because("not_a_time_zone");
    }
    Period period;
    if (Refusal refusal = read_stats_period(*query, *calendar, period)) {
        return *refusal;
    }
    return StatsQuery{period, *calendar, *interval, static_cast<std::size_t>(*limit), format == "csv"};
}

Response report_response(const Json& report, const StatsQuery& query) {
    if (!query.is_csv) {
        return json_response(200, report);
    }
    return {200,
            "text/csv; charset=utf-8",
            report_to_csv(report),
            {{"Content-Disposition", "attachment; filename=\"stats.csv\""}}};
}

Result<Response> get_link_stats(Call& call) {
    const Result<StatsQuery> query =
        read_stats_query(call.query({"from", "to", "timezone", "interval", "limit", "format"}));
    const Result<Link> link = query.ok() ? call.links().get(call.arguments[0]) : query.problem();
    if (!link.ok()) {
        return link.problem();
    }
    Json report = report_to_json(call.stats().of_link(*link, query->period, query->limit), *query);
    report["total_clicks"] = link->clicks();
    report["imported_clicks"] = link->imported_clicks;
    return report_response(report, *query);
}

Result<Response> erase_link_stats(Call& call) {
    const Result<Form> query = call.query({});
    const Result<Link> link = query.ok() ? call.links().get(call.arguments[0]) : query.problem();
    if (Refusal refusal = link.ok() ? authorize(call.caller, Needs::write, link->owner) : link.problem()) {
        return *refusal;
    }
    call.stats().erase(*link);
    return Response{204};
}

void add_states(const Call& call, std::span<const TopLink> top, Json& list) {
    std::vector<const Link*> links;
    for (const TopLink& entry : top) {
        links.push_back(&entry.link);
    }
    const std::vector<Standing> standings = call.services.link_review(call.request.scope, call.caller).standings(links);
    for (std::size_t i = 0; i < standings.size(); ++i) {
        list[i]["state"] = name_of(standings[i].state);
    }
}

Result<Response> get_overall_stats(Call& call) {
    const Result<Form> form = call.query({"from", "to", "timezone", "interval", "limit", "format", "owner", "campaign",
                                          "channel", "tag", "campaign_limit"});
    const Result<StatsQuery> query = read_stats_query(form);
    const Result<std::int64_t> campaign_limit =
        query.ok() ? integer_parameter(*form, "campaign_limit", static_cast<std::int64_t>(query->limit), 1,
                                       most_campaign_cells)
                   : query.problem();
    if (!campaign_limit.ok()) {
        return campaign_limit.problem();
    }
    const ClickFilter filter{Owners::one_or_all(optional_parameter(*form, "owner")), text_parameter(*form, "campaign"),
                             text_parameter(*form, "channel"), text_parameter(*form, "tag")};
    const Result<OverallReport> report =
        call.stats().overall(filter, query->period, query->limit, static_cast<std::size_t>(*campaign_limit));
    if (!report.ok()) {
        return report.problem();
    }
    Json json = overall_report_to_json(*report, *query, call.request.scope);
    add_states(call, report->top_links, json["top_links"]);
    return report_response(json, *query);
}

}  // namespace

std::span<const Route> stats_routes() {
    static constexpr std::array routes{
        Route{"GET", "v1/links/{code}/stats", Needs::read, get_link_stats},
        Route{"DELETE", "v1/links/{code}/stats", Needs::write, erase_link_stats},
        Route{"GET", "v1/stats", Needs::read, get_overall_stats},
    };
    return routes;
}

}  // namespace shortlink
