#include "api/http/protocol.hpp"

#include <algorithm>

#include "api/http/cors.hpp"
#include "api/http/credentials.hpp"
#include "core/text/escapes.hpp"
#include "core/text/text.hpp"

namespace shortlink {
namespace {

// Null if the request names none.
Result<const Domain*> choose_domain(const Protocol& protocol, const Call& call) {
    const Result<Form> query = parse_query(call.request.query);
    const std::string space = query.ok() ? text_parameter(*query, namespace_parameter) : "";
    if (space.empty()) {
        return query.ok() ? Result<const Domain*>(protocol.named_domain(call)) : query.problem();
    }
    const std::vector<Domain>& domains = call.request.scope.domains;
    if (const auto found = std::ranges::find(domains, space, &Domain::space); found != domains.end()) {
        return &*found;
    }
    return field_problem(namespace_parameter,
                         concat("is ", quote(space), ", which no shortlink_domain of this API names"));
}

Result<Response> run_route(const Protocol& protocol, const Route& route, Call call) {
    if (route.needs != Needs::nothing) {
        if (const Refusal refusal =
                assign(call.caller, identify(call.services, call.request, route.needs, route.outlasts_store))) {
            return *refusal;
        }
    }
    const Result<const Domain*> domain = choose_domain(protocol, call);
    if (!domain.ok() || *domain == nullptr) {
        return domain.ok() ? route.handler(call) : domain.problem();
    }
    Request there = call.request;
    there.scope.enter(**domain);
    Call call_there{call.services, there, std::move(call.caller), std::move(call.arguments)};
    return route.handler(call_there);
}

Response refuse_unrouted(const Protocol& protocol, const Request& request, const std::string& allowed) {
    const Error error = allowed.empty() ? Error::not_found : Error::method_not_allowed;
    Response response = protocol.refuse(request, {error, protocol.explain_miss(request, allowed)});
    if (!allowed.empty()) {
        response.headers.push_back({"Allow", allowed});
    }
    return response;
}

Response refuse_for_fault(const Protocol& protocol, const Request& request, const std::exception& fault) {
    const Problem problem = problem_of_fault(fault);
    Response response =
        leaves_write_in_doubt(fault) ? protocol.refuse_begun(request, problem) : protocol.refuse(request, problem);
    response.cause = fault.what();
    return response;
}

}  // namespace

bool names_no_item(const Route& route, const Request& /*request*/) {
    const Needs needs = route.needs;
    return needs != Needs::nothing && !admits_anonymous(needs) && !is_for_admins(needs) &&
           !route.pattern.ends_with('}');
}

bool Protocol::is_bulk(const Request& request) const {
    const Route* route = routing.find(request.method, routed_path(request)).route;
    return route != nullptr && is_bulk_route(*route, request);
}

Screening Protocol::screen(const Services& services, const Request& request) const {
    try {
        const FoundRoute found = routing.find(request.method, routed_path(request));
        if (found.route == nullptr) {
            return {refuse_unrouted(*this, request, join(found.allowed, ", "))};
        }
        const Route& route = *found.route;
        const Result<Caller> caller =
            route.needs == Needs::nothing ? Caller() : identify(services, request, route.needs, route.outlasts_store);
        return caller.ok() ? Screening{.user = caller->name} : Screening{refuse(request, caller.problem())};
    } catch (const std::exception& fault) {
        return {refuse_for_fault(*this, request, fault)};
    }
}

Response Protocol::serve(const Services& services, const Request& request) const {
    try {
        FoundRoute found = routing.find(request.method, routed_path(request));
        if (found.route == nullptr) {
            return refuse_unrouted(*this, request, join(found.allowed, ", "));
        }
        Result<Response> response = run_route(*this, *found.route, {services, request, {}, std::move(found.arguments)});
        return response.ok() ? with_cors(request, std::move(*response)) : refuse(request, response.problem());
    } catch (const std::exception& fault) {
        return refuse_for_fault(*this, request, fault);
    }
}

Response Protocol::refuse_begun(const Request& request, Problem problem) const {
    if (problem.error == Error::unavailable && request.method != "GET" && request.method != "HEAD") {
        const bool may_create = request.method == "POST" && (this == &rest_protocol || this == &create_protocol);
        problem.detail += concat("; the write may or may not have been stored",
                                 may_create ? ", and a create is safe to repeat with the same Idempotency-Key" : "");
    }
    return refuse(request, problem);
}

Response Protocol::refuse(const Request& request, const Problem& problem) const {
    return with_cors(request, with_retry_after(render_problem(request, problem), problem));
}

std::string Protocol::metric_labels(const Request& request, int status) const {
    const Route* route = routing.find(request.method, routed_path(request)).route;
    const std::string call = route == nullptr ? R"(method="other",route="other")"
                                              : concat("method=\"", route->method, "\",route=\"",
                                                       route->pattern.empty() ? "/" : route->pattern, "\"");
    return concat("api=\"", name, "\",", call, ",status=\"", status, "\"");
}

std::vector<std::string> ignore_path(const Request& /*request*/) { return {""}; }

}  // namespace shortlink
