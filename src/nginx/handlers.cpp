#include "nginx/handlers.hpp"

#include "nginx/boundary.hpp"
#include "nginx/conf.hpp"

namespace shortlink {

ngx_int_t serve_location(ngx_http_request_t* r) noexcept {
    return guarded_step(r, [&] { return location_conf(r).handler.serve(r); });
}

}  // namespace shortlink
