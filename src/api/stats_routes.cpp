// Stats, the click log, and the state of the node.
#include <array>
#include <future>
#include <nlohmann/json.hpp>

#include "api/health.hpp"
#include "api/route.hpp"
#include "service/stats.hpp"

namespace shortlink {
namespace {

constexpr std::chrono::days usual_stats_period{30};
constexpr std::int64_t most_filled_points = 10'000;

struct StatsQuery {
    Period period;
    std::chrono::seconds step{};
    std::size_t limit = 0;
    std::optional<std::string> owner{};
};

// An end that is not given keeps its value.
Refusal read_period(const Form& query, Period& period) {
    for (const auto& [name, time] : {std::pair("from", &period.from), std::pair("to", &period.to)}) {
        if (const std::optional<std::string_view> text = find_field(query, name)) {
            if (Refusal refusal = assign(*time, read_time(Json(*text), name))) {
                return refusal;
            }
        }
    }
    return period.from <= period.to ? Refusal() : field_problem("from", "must not be later than \"to\"");
}

Result<StatsQuery> read_stats_query(const Result<Form>& query) {
    const Result<std::int64_t> limit = query ? integer_parameter(*query, "limit", 100, 1, 1000) : query.problem();
    if (!limit) {
        return limit.problem();
    }
    const std::string_view interval = find_field(*query, "interval").value_or("day");
    if (interval != "hour" && interval != "day") {
        return field_problem("interval", "must be hour or day");
    }
    Period period;
    if (Refusal refusal = read_period(*query, period)) {
        return *refusal;
    }
    if (!find_field(*query, "to")) {
        period.to = std::max(period.from, current_time() + std::chrono::seconds(1));
    }
    if (!find_field(*query, "from")) {
        period.from = std::max<Time>(std::chrono::ceil<std::chrono::days>(period.to) - usual_stats_period, Time());
    }
    return StatsQuery{period.in_whole_hours(), std::chrono::hours(interval == "hour" ? 1 : 24),
                      static_cast<std::size_t>(*limit), std::optional<std::string>(find_field(*query, "owner"))};
}

Json series_to_json(const HourlyCounts& hours, const StatsQuery& query, const char* name) {
    const auto start_of = [&](Time time) { return time - time.time_since_epoch() % query.step; };
    const auto& [from, to] = query.period;
    std::map<Time, std::uint64_t> points;
    if (from < to && (to - from) / query.step <= most_filled_points) {
        for (Time time = start_of(from); time < to; time += query.step) {
            points[time] = 0;
        }
    }
    for (const auto& [hour, count] : hours) {
        points[start_of(hour)] += count;
    }
    Json series = Json::array();
    for (const auto& [time, count] : points) {
        series.push_back({{"time", format_time(time)}, {name, count}});
    }
    return series;
}

Json report_to_json(const ClickReport& report, const StatsQuery& query) {
    static constexpr std::array lists{
        std::pair("referrers", Dimension::referrer), std::pair("browsers", Dimension::browser),
        std::pair("systems", Dimension::system),     std::pair("devices", Dimension::device),
        std::pair("languages", Dimension::language), std::pair("countries", Dimension::country),
        std::pair("channels", Dimension::channel),   std::pair("destinations", Dimension::destination)};
    Json json{{"from", format_time(query.period.from)},
              {"to", format_time(std::min(query.period.to, latest_time))},
              {"interval", query.step == std::chrono::hours(1) ? "hour" : "day"},
              {"clicks", report.clicks},
              {"visitors", report.visitors},
              {"bot_clicks", report.bot_clicks}};
    json["series"] = series_to_json(report.hours, query, "clicks");
    for (const auto& [name, dimension] : lists) {
        Json& list = json[name] = Json::array();
        for (const ValueCount& entry : report.by(dimension)) {
            list.push_back({{"value", entry.value}, {"clicks", entry.clicks}});
        }
    }
    return json;
}

Stats stats_for(const Call& call) { return {call.node, call.request.scope, call.caller}; }

Result<Response> get_link_stats(Call& call) {
    const Result<StatsQuery> query = read_stats_query(call.query({"from", "to", "interval", "limit"}));
    const Result<Link> link = query ? call.links().get(call.arguments[0]) : query.problem();
    if (!link) {
        return link.problem();
    }
    return json_response(200, report_to_json(stats_for(call).of_link(*link, query->period, query->limit), *query));
}

Result<Response> get_overall_stats(Call& call) {
    const Result<StatsQuery> query = read_stats_query(call.query({"from", "to", "interval", "limit", "owner"}));
    const Result<OverallReport> report =
        query ? stats_for(call).overall(query->owner, query->period, query->limit) : query.problem();
    if (!report) {
        return report.problem();
    }
    Json json = report_to_json(*report, *query);
    json["links"] = report->links;
    json["links_created"] = series_to_json(report->links_created, *query, "links");
    Json& top_links = json["top_links"] = Json::array();
    for (const auto& [link, clicks] : report->top_links) {
        top_links.push_back({{"code", link.code},
                             {"short_url", call.request.scope.short_url(link.code)},
                             {"url", link.url},
                             {"title", null_if_empty(link.title)},
                             {"clicks", clicks}});
    }
    Json& campaigns = json["campaigns"] = Json::array();
    for (const ValueCount& cell : report->by(Dimension::campaign)) {
        const auto [campaign, channel] = split_campaign_cell(cell.value);
        campaigns.push_back({{"campaign", campaign}, {"channel", channel}, {"clicks", cell.clicks}});
    }
    return json_response(200, json);
}

Result<std::optional<ClickCursor>> read_click_cursor(const Form& query) {
    const std::optional<std::string_view> text = find_field(query, "cursor");
    if (!text) {
        return std::optional<ClickCursor>();
    }
    const std::vector<std::string_view> parts = split(*text, '-');
    const std::optional<std::int64_t> time = parse_integer(parts.front());
    const std::optional<std::int64_t> id = parse_integer(parts.back());
    if (parts.size() != 2 || !time || !id) {
        return field_problem("cursor", "must be the next_cursor of an earlier page");
    }
    return std::optional(ClickCursor{PreciseTime(std::chrono::microseconds(*time)), *id});
}

Result<Response> list_clicks(Call& call) {
    const Result<Form> query = call.query({"from", "to", "limit", "cursor"});
    const Result<std::int64_t> limit = query ? integer_parameter(*query, "limit", 50, 1, 1000) : query.problem();
    const Result<std::optional<ClickCursor>> after = limit ? read_click_cursor(*query) : limit.problem();
    Period period;
    if (Refusal refusal = after ? read_period(*query, period) : after.problem()) {
        return *refusal;
    }
    const Result<Link> link = call.links().get(call.arguments[0]);
    if (!link) {
        return link.problem();
    }
    const ClickPage page = stats_for(call).log_of(*link, period, *after, static_cast<std::size_t>(*limit));
    Json clicks = Json::array();
    for (const LoggedClick& click : page.clicks) {
        clicks.push_back({{"time", format_time(whole_seconds(click.time))},
                          {"ip", null_if_empty(click.ip)},
                          {"referrer", null_if_empty(click.referrer)},
                          {"user_agent", null_if_empty(click.user_agent)},
                          {"language", null_if_empty(click.language)},
                          {"accept", null_if_empty(click.accept)}});
    }
    const std::string next = page.next ? concat(page.next->time.time_since_epoch().count(), "-", page.next->id) : "";
    return json_response(200, {{"clicks", std::move(clicks)}, {"next_cursor", null_if_empty(next)}});
}

// Only the event loop knows the state of Redis.
Result<Response> get_node(Call& call) {
    const auto asked = std::make_shared<std::promise<RedisTier::Health>>();
    std::future<RedisTier::Health> redis = asked->get_future();
    call.node.loop.post([asked, &node = call.node] { asked->set_value(redis_health(node)); });
    if (redis.wait_for(std::chrono::seconds(5)) != std::future_status::ready) {
        return Problem{Error::unavailable, "the worker is too busy to report its state"};
    }
    return node_response(call.node, redis.get());
}

}  // namespace

std::span<const Route> stats_routes() {
    static constexpr std::array routes{
        Route{"GET", "v1/links/{code}/stats", Needs::key, get_link_stats},
        Route{"GET", "v1/links/{code}/clicks", Needs::key, list_clicks},
        Route{"GET", "v1/stats", Needs::key, get_overall_stats},
        Route{"GET", "v1/node", Needs::admin, get_node},
    };
    return routes;
}

}  // namespace shortlink
