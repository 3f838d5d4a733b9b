// shortlink_api and shortlink_create: their routes, and their words for a problem.
#include <array>

#include "api/http/protocol.hpp"
#include "api/rest/routes.hpp"
#include "core/text/escapes.hpp"
#include "core/text/text.hpp"

namespace shortlink {
namespace {

constexpr std::array rest_tables{link_routes,      batch_routes,  sheet_routes,   history_routes, stats_routes,
                                 click_log_routes, qr_routes,     login_routes,   user_routes,    team_routes,
                                 key_routes,       block_routes,  import_routes,  export_routes,  node_routes,
                                 backup_routes,    domain_routes, webhook_routes, openapi_routes};
constexpr std::array<RouteTable, 1> create_tables{create_routes};

std::vector<std::string> whole_path(const Request& request) { return request.path; }

std::string explain_rest_miss(const Request& request, const std::string& allowed) {
    if (allowed.empty()) {
        return concat("there is no route ", quote(join(request.path, "/")), "; ", request.prefix,
                      "v1/openapi.json lists them");
    }
    return concat("this path takes ", allowed, ", not ", request.method);
}

Response render_rest_problem(const Request& request, const Problem& problem) {
    return problem_document(problem, request.id);
}

}  // namespace

constinit const Protocol rest_protocol{"rest", {rest_tables}, whole_path, explain_rest_miss, render_rest_problem};
constinit const Protocol create_protocol{
    "create", {create_tables}, ignore_path, explain_rest_miss, render_rest_problem};

}  // namespace shortlink
