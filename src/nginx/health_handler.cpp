// shortlink_health: the state of each tier, for load balancers.
#include "api/health.hpp"
#include "nginx/handlers.hpp"
#include "nginx/response.hpp"
#include "nginx/worker.hpp"

namespace shortlink {

ngx_int_t serve_health(ngx_http_request_t* r) {
    // HAProxy checks with OPTIONS unless it is told otherwise.
    if ((r->method & (NGX_HTTP_GET | NGX_HTTP_HEAD | NGX_HTTP_OPTIONS)) == 0) {
        add_header(r, "Allow", "GET, HEAD, OPTIONS");
        return NGX_HTTP_NOT_ALLOWED;
    }
    Node& node = this_worker->node;
    return send_response(r, health_response(node, redis_health(node)));
}

}  // namespace shortlink
