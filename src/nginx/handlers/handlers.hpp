// The content handlers, one for each handler directive but `shortlink`, which nginx/visit/ has. Event loop only; they
// may throw.
#pragma once

#include "nginx/base/ngx.hpp"

namespace shortlink {

// The API's limit, whatever client_max_body_size allows.
inline constexpr off_t largest_body = off_t{16} << 20U;

// What nginx calls. It catches exceptions, and passes on to the location's handler.
ngx_int_t serve_location(ngx_http_request_t* r) noexcept;

ngx_int_t serve_api(ngx_http_request_t* r);
ngx_int_t serve_edges(ngx_http_request_t* r);
ngx_int_t serve_dashboard(ngx_http_request_t* r);
ngx_int_t serve_metrics(ngx_http_request_t* r);
ngx_int_t serve_health(ngx_http_request_t* r);

}  // namespace shortlink
