// Reading what a request and its location say. Event loop only.
#pragma once

#include <string>
#include <string_view>

#include "api/http/credentials.hpp"
#include "api/http/http.hpp"
#include "nginx/base/boundary.hpp"
#include "nginx/conf/conf.hpp"

namespace shortlink {

// Empty if the location's variables yield no valid namespace.
std::string_view namespace_of(ngx_http_request_t* r, const LocationConf& conf);

// The decoded URI after the location's prefix, without a slash in front.
std::string_view path_after_prefix(const ngx_http_request_t* r, const LocationConf& conf);

// The 4 or 16 bytes of the address after realip, or nothing on a Unix socket. An IPv4 client of an IPv6 socket has 4.
std::string_view client_address_of(const ngx_http_request_t* r);

// The key= of the location's shortlink_limit at that place, if it has one.
std::optional<std::string_view> limit_key_of(ngx_http_request_t* r, const LocationConf& conf, std::size_t index);

Credentials credentials_of(const ngx_http_request_t* r);

// The trace id of a traceparent, or an X-Request-Id, or nginx's $request_id.
std::string request_id(ngx_http_request_t* r);

// All but the body.
Request read_request(ngx_http_request_t* r);

// Once the body has arrived.
std::string read_body(const ngx_http_request_t* r);

// Waits for the body, and goes on with Next. The handler returns what this returns.
template <ngx_int_t (*Next)(ngx_http_request_t*)>
ngx_int_t await_body(ngx_http_request_t* r) {
    const ngx_int_t status = ngx_http_read_client_request_body(r, [](ngx_http_request_t* ready) noexcept {
        ngx_http_finalize_request(ready, guarded_step(ready, [&] { return Next(ready); }));
    });
    return status >= NGX_HTTP_SPECIAL_RESPONSE ? status : NGX_DONE;
}

}  // namespace shortlink
