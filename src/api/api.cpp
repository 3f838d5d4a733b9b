#include "api/api.hpp"

#include "api/cors.hpp"
#include "api/credentials.hpp"
#include "api/route.hpp"

namespace shortlink {
namespace {

Response refuse_with_problem(const Request& request, const Problem& problem) {
    return problem_response(problem, request.id);
}

// The arguments, if the path fits.
std::optional<std::vector<std::string>> match_pattern(std::string_view pattern, const std::vector<std::string>& path) {
    const std::vector<std::string_view> parts = split(pattern, '/');
    if (parts.size() != path.size()) {
        return std::nullopt;
    }
    std::vector<std::string> arguments;
    for (std::size_t i = 0; i < parts.size(); ++i) {
        if (parts[i].starts_with('{')) {
            arguments.push_back(path[i]);
        } else if (parts[i] != path[i]) {
            return std::nullopt;
        }
    }
    return arguments;
}

Response run_route(const Route& route, Call call) {
    if (route.needs != Needs::nothing) {
        if (const Refusal refusal = assign(call.caller, identify(call.node, call.request, route.needs))) {
            return refuse_with_problem(call.request, *refusal);
        }
    }
    Result<Response> response = route.handler(call);
    return response ? std::move(*response) : refuse_with_problem(call.request, response.problem());
}

Response wrong_method(const Request& request, const std::string& allowed) {
    Response response = refuse_with_problem(
        request, {Error::method_not_allowed, concat("this path takes ", allowed, ", not ", request.method)});
    response.headers.push_back({"Allow", allowed});
    return response;
}

Response serve_rest(Node& node, const Request& request) {
    const std::string_view method = request.method == "HEAD" ? std::string_view("GET") : request.method;
    std::vector<std::string> allowed;
    for (const auto routes : {link_routes, stats_routes, qr_routes, account_routes, transfer_routes, openapi_routes}) {
        for (const Route& route : routes()) {
            std::optional<std::vector<std::string>> arguments = match_pattern(route.pattern, request.path);
            if (arguments && route.method == method) {
                return run_route(route, {node, request, {}, std::move(*arguments)});
            }
            if (arguments) {
                allowed.emplace_back(route.method);
            }
        }
    }
    if (!allowed.empty()) {
        return wrong_method(request, join(allowed, ", "));
    }
    return refuse_with_problem(request, {Error::not_found, concat("there is no route ", quote(join(request.path, "/")),
                                                                  "; ", request.prefix, "v1/openapi.json lists them")});
}

Response serve_create(Node& node, const Request& request) {
    return request.method == "POST" ? run_route(shorten_route(), {node, request}) : wrong_method(request, "POST");
}

template <Response (*Serve)(Node&, const Request&)>
Response serve_across_origins(Node& node, const Request& request) {
    std::optional<Response> preflight = answer_preflight(request);
    return preflight ? std::move(*preflight) : with_cors(request, Serve(node, request));
}

Response refuse_across_origins(const Request& request, const Problem& problem) {
    return with_cors(request, refuse_with_problem(request, problem));
}

}  // namespace

const Protocol rest_protocol{serve_across_origins<serve_rest>, refuse_across_origins};
const Protocol create_protocol{serve_across_origins<serve_create>, refuse_across_origins};

}  // namespace shortlink
