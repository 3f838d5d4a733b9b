// shortlink_api shlink: finds the route, and serves those that are about the server itself.
#include <algorithm>
#include <array>
#include <nlohmann/json.hpp>

#include "api/api.hpp"
#include "api/cors.hpp"
#include "api/credentials.hpp"
#include "api/shlink/wire.hpp"

namespace shortlink::shlink {
namespace {

// Clients turn features on by it. Later releases add filters that are refused here, such as apiKeyName.
constexpr std::string_view shlink_version = "4.0.0";

Result<Response> report_health(Call& call) {
    bool passes = true;
    try {
        call.node.store.read(Purpose::general, [](Connection& db) { return db.query(Sql("SELECT 1")); });
    } catch (const StoreError&) {
        passes = false;
    }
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
    const Json domain{{"domain", own_domain(call.request.scope)}, {"isDefault", true}, {"redirects", none}};
    return json_response(200, {{"domains", {{"data", Json::array({domain})}, {"defaultRedirects", none}}}});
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
        Route{"GET", "domains", Needs::key, list_domains},
        Route{"PATCH", "domains/redirects", Needs::key, refuse_domain_redirects},
        Route{"GET", "mercure-info", Needs::key, refuse_mercure},
    };
    return routes;
}

// Shlink serves one API under all of its versions, and under none.
std::string unversioned_path(const Request& request) {
    const std::vector<std::string>& path = request.path;
    const bool versioned = !path.empty() && (path[0] == "v1" || path[0] == "v2" || path[0] == "v3");
    return join({path.begin() + (versioned ? 1 : 0), path.end()}, "/");
}

// The arguments, if the path fits.
std::optional<std::vector<std::string>> fit_path(std::string_view pattern, const std::string& path) {
    const std::size_t open = pattern.find('{');
    if (open == std::string_view::npos) {
        return pattern == path ? std::optional(std::vector<std::string>()) : std::nullopt;
    }
    const std::string_view tail = pattern.substr(pattern.find('}') + 1);
    if (path.size() <= open + tail.size() || !path.starts_with(pattern.substr(0, open)) || !path.ends_with(tail)) {
        return std::nullopt;
    }
    return std::vector{path.substr(open, path.size() - open - tail.size())};
}

Result<Response> call_route(const Route& route, Call call) {
    const Refusal refusal =
        route.needs == Needs::nothing ? Refusal() : assign(call.caller, identify(call.node, call.request, route.needs));
    return refusal ? *refusal : route.handler(call);
}

// The first pattern that fits decides.
Result<Response> route_request(Node& node, const Request& request) {
    const std::string path = unversioned_path(request);
    std::string_view pattern;
    std::vector<std::string> allowed;
    for (const auto routes : {server_routes, visit_routes, tag_routes, short_url_routes}) {
        for (const Route& route : routes()) {
            std::optional<std::vector<std::string>> arguments = fit_path(route.pattern, path);
            if (!arguments || (!pattern.empty() && pattern != route.pattern)) {
                continue;
            }
            if (route.method == request.method || (request.method == "HEAD" && path == "health")) {
                return call_route(route, {node, request, {}, std::move(*arguments)});
            }
            pattern = route.pattern;
            allowed.emplace_back(route.method);
        }
    }
    if (allowed.empty()) {
        return Problem{Error::not_found, concat("there is no route ", quote(join(request.path, "/")))};
    }
    Response response = render_problem({Error::method_not_allowed, concat("this path takes ", join(allowed, ", "))});
    response.headers.push_back({"Allow", join(allowed, ", ")});
    return response;
}

Response refuse_request(const Request& request, const Problem& problem) {
    return with_cors(request, render_problem(problem));
}

Response serve_request(Node& node, const Request& request) {
    if (std::optional<Response> preflight = answer_preflight(request)) {
        return std::move(*preflight);
    }
    Result<Response> response = route_request(node, request);
    return response ? with_cors(request, std::move(*response)) : refuse_request(request, response.problem());
}

}  // namespace
}  // namespace shortlink::shlink

namespace shortlink {

const Protocol shlink_protocol{shlink::serve_request, shlink::refuse_request};

}  // namespace shortlink
