// The module's Cache-Control header, and how it meets those of `expires`, `add_header` and error pages. A response
// never has both. Event loop only.
#pragma once

#include "nginx/base/ngx.hpp"

namespace shortlink {

enum class Caching {
    firm,        // The others go, and so does Expires.
    by_default,  // It gives way to any other.
};

// `value` must outlive the request.
void add_cache_control(ngx_http_request_t* r, std::string_view value, Caching caching);

// For a refusal that error_page takes over. The mark outlasts an internal redirect.
void mark_refusal(ngx_http_request_t* r);
bool is_marked_refusal(const ngx_http_request_t* r);

// The filter has to run after nginx's own headers filter, so it must be added before that one.
ngx_int_t add_cache_control_filter(ngx_conf_t* cf) noexcept;

}  // namespace shortlink
