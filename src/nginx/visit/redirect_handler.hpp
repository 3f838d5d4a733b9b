// The directive `shortlink`: does what decide_visit() says, until that is an answer. Event loop only.
#pragma once

#include "nginx/visit/nginx_visit.hpp"

namespace shortlink {

ngx_int_t serve_redirect(ngx_http_request_t* r);

// Returns what a content handler returns, or NGX_DECLINED where the visit sends nothing.
ngx_int_t go_on(NginxVisit& request);

VisitContext visit_context();

}  // namespace shortlink
