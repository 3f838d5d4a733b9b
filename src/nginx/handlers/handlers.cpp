#include "nginx/handlers/handlers.hpp"

#include "nginx/base/boundary.hpp"
#include "nginx/conf/conf.hpp"

namespace shortlink {

[[gnu::hot]] ngx_int_t serve_location(ngx_http_request_t* r) noexcept {
    return guarded_step(r, [&] { return location_conf(r).handler.serve(r); });
}

}  // namespace shortlink
