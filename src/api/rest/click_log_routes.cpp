// A link's single clicks.
#include <array>
#include <nlohmann/json.hpp>

#include "api/formats/cursors.hpp"
#include "api/formats/stats_json.hpp"
#include "api/rest/parameters.hpp"
#include "api/rest/routes.hpp"
#include "core/settings/surroundings.hpp"

namespace shortlink {
namespace {

Result<Response> list_clicks(Call& call) {
    const Result<Form> query = call.query({"from", "to", "limit", "cursor"});
    const Result<std::int64_t> limit = query.ok() ? integer_parameter(*query, "limit", 50, 1, 1000) : query.problem();
    const Result<std::optional<ClickCursor>> after =
        limit.ok() ? cursor_parameter<ClickCursor>(*query) : limit.problem();
    Period period;
    if (Refusal refusal = after.ok() ? read_period(*query, period) : after.problem()) {
        return *refusal;
    }
    const Result<Link> link = call.links().get(call.arguments[0]);
    if (!link.ok()) {
        return link.problem();
    }
    const ClickPage page = call.stats().log_of(*link, period, *after, static_cast<std::size_t>(*limit));
    const auto& surroundings = call.request.scope.policy->surroundings;
    return json_response(200, {{"clicks", logged_clicks_to_json(page.clicks)},
                               {"next_cursor", cursor_to_json(page.next)},
                               {"logging", surroundings != nullptr && surroundings->logs_clicks}});
}

}  // namespace

std::span<const Route> click_log_routes() {
    static constexpr std::array routes{
        Route{"GET", "v1/links/{code}/clicks", Needs::read, list_clicks},
    };
    return routes;
}

}  // namespace shortlink
