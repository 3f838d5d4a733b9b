// shortlink_health: the state of each tier, for load balancers.
#include "api/rest/health.hpp"
#include "nginx/handlers/handlers.hpp"
#include "nginx/http/response.hpp"
#include "nginx/http/suspension.hpp"
#include "nginx/worker/worker.hpp"

namespace shortlink {
namespace {

constexpr std::chrono::seconds first_poll_patience{3};

ngx_int_t send_health(ngx_http_request_t* r) {
    Node& node = this_worker->node;
    return send_response(
        r, health_response(node.settings, node.zone, node.redirects.redis_health(), node.redirects.copy.status()));
}

// Until that poll ends, the node cannot tell a store that works from one that refuses it.
ngx_int_t send_health_after_first_poll(ngx_http_request_t* r, RedirectParts& parts) {
    const auto poll = [&parts]() -> Continuation {
        parts.log.ensure_started();
        return send_health;
    };
    const auto give_up = [](ngx_http_request_t* waiting, const Problem& /*problem*/) { return send_health(waiting); };
    return run_job(r, parts.admission_lane, {poll, give_up, first_poll_patience});
}

}  // namespace

ngx_int_t serve_health(ngx_http_request_t* r) {
    // HAProxy checks with OPTIONS unless it is told otherwise.
    if ((r->method & (NGX_HTTP_GET | NGX_HTTP_HEAD | NGX_HTTP_OPTIONS)) == 0) {
        add_header(r, "Allow", "GET, HEAD, OPTIONS");
        return NGX_HTTP_NOT_ALLOWED;
    }
    Node& node = this_worker->node;
    const bool is_starting = node.settings.has_origin() && node.zone.freshness().contact() == Contact::none_yet;
    return is_starting ? send_health_after_first_poll(r, node.redirects) : send_health(r);
}

}  // namespace shortlink
