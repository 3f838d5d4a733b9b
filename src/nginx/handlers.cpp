#include "nginx/handlers.hpp"

#include "nginx/boundary.hpp"
#include "nginx/conf.hpp"
#include "nginx/guard.hpp"

namespace shortlink {

ngx_int_t serve_location(ngx_http_request_t* r) noexcept {
    return guarded_step(r, [&] {
        const Verdict waiting = await_blocks(r);
        return waiting ? *waiting : location_conf(r).handler.serve(r);
    });
}

}  // namespace shortlink
