// Shlink's visits are the rows of the click log, which is kept by link.
#include <algorithm>
#include <array>
#include <nlohmann/json.hpp>

#include "api/shlink/wire.hpp"
#include "core/text/text.hpp"

namespace shortlink::shlink {
namespace {

// Each link takes two queries.
constexpr std::size_t most_logs_merged = 1000;
constexpr std::size_t most_visits_read = 50'000;

struct VisitQuery {
    Paging paging;
    Period period;
};

Result<VisitQuery> read_visit_query(const Call& call) {
    // The log holds no crawlers, so excludeBots has nothing to do.
    const Result<Form> query = read_query(call, {"page", "itemsPerPage", "startDate", "endDate", "excludeBots"});
    const Result<Paging> paging = query.ok() ? read_paging(*query, std::nullopt) : query.problem();
    const Result<Period> period = paging.ok() ? read_period(*query) : paging.problem();
    return period.ok() ? Result<VisitQuery>({*paging, *period}) : period.problem();
}

Json visit_to_json(const LoggedClick& click, const Scope& scope) {
    return {{"referer", click.referrer},     {"date", format_date(whole_seconds(click.time))},
            {"userAgent", click.user_agent}, {"visitLocation", nullptr},
            {"potentialBot", false},         {"visitedUrl", scope.short_url(code_of(click.key))},
            {"redirectUrl", nullptr}};
}

// The links were clicked, but only where no log is kept. An empty list would say that nobody came.
bool lack_their_log(Stats& stats, const std::vector<Link>& links) {
    return std::ranges::any_of(links, [](const Link& link) { return link.counted_clicks > 0; }) &&
           std::ranges::none_of(links, [&](const Link& link) { return stats.count_log_of(link, Period{}) > 0; });
}

Response visits_of(const Call& call, const std::vector<Link>& links, const VisitQuery& query) {
    const Scope& scope = call.request.scope;
    Stats stats = call.stats();
    const Window window = query.paging.window();
    std::vector<LoggedClick> clicks;
    std::uint64_t total = 0;
    for (const Link& link : links) {
        const std::uint64_t count = stats.count_log_of(link, query.period);
        total += count;
        if (std::min<std::uint64_t>(total, window.end()) > most_visits_read) {
            return unsupported(concat("reading past the newest ", most_visits_read,
                                      " visits is not supported; narrow startDate and endDate"));
        }
        if (count > 0) {
            ClickPage page = stats.log_of(link, query.period, std::nullopt, std::min<std::size_t>(count, window.end()));
            const auto added = clicks.insert(clicks.end(), std::move_iterator(page.clicks.begin()),
                                             std::move_iterator(page.clicks.end()));
            std::inplace_merge(clicks.begin(), added, clicks.end(),
                               [](const LoggedClick& a, const LoggedClick& b) { return a.time > b.time; });
            clicks.resize(std::min(clicks.size(), window.end()));
        }
    }
    if (total == 0 && scope.policy->clicks != ClickMode::log && lack_their_log(stats, links)) {
        return unsupported(R"(single visits are kept only with "shortlink_clicks log")");
    }
    Json items = Json::array();
    for (std::size_t i = window.skip; i < clicks.size(); ++i) {
        items.push_back(visit_to_json(clicks[i], scope));
    }
    return page_response("visits", std::move(items), query.paging, total);
}

Result<Response> short_url_visits(Call& call) {
    const Result<VisitQuery> query = read_visit_query(call);
    const Result<Link> link = query.ok() ? find_short_url(call) : query.problem();
    return link.ok() ? Result<Response>(visits_of(call, {*link}, *query)) : link.problem();
}

// Of the links with `tag`, or of all if it is empty.
Result<Response> merged_visits(const Call& call, const std::string& tag) {
    const Result<VisitQuery> query = read_visit_query(call);
    if (!query.ok()) {
        return query.problem();
    }
    bool any = false;
    std::vector<Link> clicked;
    const auto start = [&] { clicked.clear(); };
    const Refusal refusal = call.link_survey().for_each({.space = {}, .tag = tag}, true, start, [&](const Link& link) {
        any = true;
        if (link.counted_clicks > 0 && clicked.size() <= most_logs_merged) {
            clicked.push_back(link);
        }
    });
    if (refusal) {
        return *refusal;
    }
    if (clicked.size() > most_logs_merged) {
        return unsupported(concat("listing the visits of more than ", most_logs_merged,
                                  " links at once is not supported; the REST API's v1/stats sums them up"));
    }
    return any || tag.empty() ? visits_of(call, clicked, *query) : tag_not_found(tag);
}

Result<Response> tag_visits(Call& call) { return merged_visits(call, call.arguments.at(0)); }

Result<Response> all_visits(Call& call) { return merged_visits(call, ""); }

Result<Response> domain_visits(Call& call) {
    const std::string& domain = call.arguments.at(0);
    if (const Refusal refusal = check_domain(domain, call.request.scope)) {
        return typed_problem({404, "domain-not-found", "Domain not found"}, refusal->detail, {{"authority", domain}});
    }
    return all_visits(call);
}

Result<Response> visits_overview(Call& call) {
    const Result<Form> query = read_query(call, {});
    const Result<OverallReport> report = query.ok() ? call.stats().overall({}, {}, 1) : query.problem();
    if (!report.ok()) {
        return report.problem();
    }
    return json_response(200, {{"visits",
                                {{"nonOrphanVisits", visits_summary(call.stats().total_clicks(), report->bot_clicks)},
                                 {"orphanVisits", visits_summary(0, 0)}}}});
}

Result<Response> refuse_orphan_visits(Call& /*call*/) {
    return unsupported("visits to unknown codes are not recorded; nginx's access log has them");
}

Result<Response> delete_visits(Call& call) {
    const Result<Form> query = read_query(call, {});
    const Result<Link> link = query.ok() ? find_short_url(call) : query.problem();
    if (Refusal refusal = link.ok() ? authorize(call.caller, Needs::write, link->owner) : link.problem()) {
        return *refusal;
    }
    const ClickReport report = call.stats().of_link(*link, {}, 1);
    call.stats().erase(*link);
    return json_response(200, {{"deletedVisits", report.clicks + report.bot_clicks}});
}

}  // namespace

std::span<const Route> visit_routes() {
    static constexpr std::array routes{
        Route{"GET", "visits", Needs::read, visits_overview},
        Route{"GET", "visits/non-orphan", Needs::read, all_visits},
        Route{"GET", "visits/orphan", Needs::read, refuse_orphan_visits},
        Route{"DELETE", "visits/orphan", Needs::write, refuse_orphan_visits},
        Route{"GET", "short-urls/{code}/visits", Needs::read, short_url_visits},
        Route{"DELETE", "short-urls/{code}/visits", Needs::write, delete_visits},
        Route{"GET", "tags/{tag}/visits", Needs::read, tag_visits},
        Route{"GET", "domains/{domain}/visits", Needs::read, domain_visits},
    };
    return routes;
}

}  // namespace shortlink::shlink
