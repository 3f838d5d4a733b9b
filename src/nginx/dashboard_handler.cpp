#include "nginx/handlers.hpp"

namespace shortlink {

ngx_int_t serve_dashboard(ngx_http_request_t* /*r*/) { return NGX_HTTP_NOT_IMPLEMENTED; }

}  // namespace shortlink
