// shortlink_api shlink: its tables of routes, and the routes that are about the server itself.
#include <array>
#include <nlohmann/json.hpp>

#include "api/http/protocol.hpp"
#include "api/shlink/wire.hpp"
#include "core/text/escapes.hpp"
#include "core/text/text.hpp"

namespace shortlink::shlink {
namespace {

// Clients turn features on by it. Later releases add filters that are refused here, such as apiKeyName.
constexpr std::string_view shlink_version = "4.0.0";

Result<Response> report_health(Call& call) {
    const bool passes = call.services.store_answers();
    Response response =
        json_response(passes ? 200 : 503,
                      {{"status", passes ? "pass" : "fail"},
                       {"version", shlink_version},
                       {"links", {{"about", "https://shlink.io"}, {"project", "https://github.com/shlinkio/shlink"}}}});
    response.content_type = "application/health+json";
    response.cause = passes ? "" : "the store is unavailable";
    return response;
}

Result<Response> list_domains(Call& call) {
    const Json none{
        {"baseUrlRedirect", nullptr}, {"regular404Redirect", nullptr}, {"invalidShortUrlRedirect", nullptr}};
    Json list = Json::array();
    for (const Domain& domain : call.request.scope.domains) {
        list.push_back({{"domain", domain_name(domain.base_url)}, {"isDefault", list.empty()}, {"redirects", none}});
    }
    return json_response(200, {{"domains", {{"data", std::move(list)}, {"defaultRedirects", none}}}});
}

Result<Response> refuse_domain_redirects(Call& /*call*/) {
    return unsupported("redirects for unknown codes are set in nginx, with error_page");
}

Result<Response> refuse_mercure(Call& /*call*/) {
    return typed_problem({501, "mercure-not-configured", "Mercure integration not configured"},
                         "live updates through Mercure are not supported", {});
}

std::span<const Route> server_routes() {
    static constexpr std::array routes{
        Route{"GET", "health", Needs::nothing, report_health},
        Route{"GET", "domains", Needs::identity, list_domains},
        Route{"PATCH", "domains/redirects", Needs::write, refuse_domain_redirects},
        Route{"GET", "mercure-info", Needs::read, refuse_mercure},
    };
    return routes;
}

constexpr std::array tables{server_routes, visit_routes, tag_routes, short_url_routes};

// Shlink serves one API under all of its versions, and under none.
std::vector<std::string> unversioned_path(const Request& request) {
    const std::vector<std::string>& path = request.path;
    const bool versioned = !path.empty() && (path[0] == "v1" || path[0] == "v2" || path[0] == "v3");
    // An escaped slash parts segments here too.
    const std::string rest = join({path.begin() + (versioned ? 1 : 0), path.end()}, "/");
    const std::vector<std::string_view> segments = split(rest, '/');
    return {segments.begin(), segments.end()};
}

bool is_health(const Route& route) { return route.pattern == "health"; }

std::string explain_miss(const Request& request, const std::string& allowed) {
    return allowed.empty() ? concat("there is no route ", quote(join(request.path, "/")))
                           : concat("this path takes ", allowed);
}

}  // namespace
}  // namespace shortlink::shlink

namespace shortlink {

constinit const Protocol shlink_protocol{
    "shlink",
    {.tables = shlink::tables, .answers_head = shlink::is_health, .arguments_hold_slashes = true},
    shlink::unversioned_path,
    shlink::explain_miss,
    shlink::render_problem,
    names_no_item,
    shlink::named_domain};

}  // namespace shortlink
