// shortlink_api and shortlink_create: each request becomes one blocking call on an API thread.
#include "api/api.hpp"
#include "nginx/guard.hpp"
#include "nginx/handlers.hpp"
#include "nginx/request.hpp"
#include "nginx/response.hpp"
#include "nginx/suspension.hpp"
#include "nginx/worker.hpp"

namespace shortlink {
namespace {

constexpr std::chrono::seconds api_timeout{60};

// A request weighs one more in the queue for each of these, which bounds the memory that waiting bodies take.
constexpr std::size_t bytes_per_weight = 65536;

ngx_int_t send_api_response(ngx_http_request_t* r, const Response& response, std::string_view id) {
    if (response.status >= 400) {
        report_error(r, response, id);
    }
    return send_response(r, response);
}

ngx_int_t refuse_api_request(ngx_http_request_t* r, const Request& request, const Problem& problem) {
    return send_api_response(r, location_conf(r).handler.protocol->refuse(request, problem), request.id);
}

Response serve_or_fail(const Protocol& protocol, Node& node, const Request& request) {
    try {
        return protocol.serve(node, request);
    } catch (const std::exception&) {
        return protocol.refuse(request, current_fault(request.id));
    }
}

ngx_int_t queue_api_request(ngx_http_request_t* r) {
    const auto request = std::make_shared<Request>(read_request(r));
    if (request->scope.space.empty()) {
        return refuse_api_request(
            r, *request, {Error::invalid_request, "shortlink_namespace yields no valid name for this request"});
    }
    request->body = read_body(r);
    Node& node = this_worker->node;
    const auto work = [&node, request, protocol = location_conf(r).handler.protocol]() -> Continuation {
        return [request, response = serve_or_fail(*protocol, node, *request)](ngx_http_request_t* waiting) {
            return send_api_response(waiting, response, request->id);
        };
    };
    const auto refuse = [request](ngx_http_request_t* waiting, const Problem& problem) {
        return refuse_api_request(waiting, *request, problem);
    };
    return run_job(r, node.api_lane, {work, refuse, api_timeout, 1 + request->body.size() / bytes_per_weight});
}

}  // namespace

ngx_int_t serve_api(ngx_http_request_t* r) {
    if (const Refusal refusal = admit_client(r, location_conf(r))) {
        return refuse_api_request(r, read_request(r), *refusal);
    }
    return await_body<queue_api_request>(r);
}

}  // namespace shortlink
