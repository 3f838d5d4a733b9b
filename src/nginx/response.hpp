// Writing responses. Event loop only. The senders return what a content handler returns.
#pragma once

#include "api/http.hpp"
#include "nginx/ngx.hpp"

namespace shortlink {

// Adds `Cache-Control: no-store` unless the response has a Cache-Control of its own.
ngx_int_t send_response(ngx_http_request_t* r, const Response& response);

// Both strings must outlive the request.
ngx_int_t send_redirect(ngx_http_request_t* r, int status, std::string_view location, std::string_view cache_control);

// Puts an error's id into the reply's headers, and into the log beside its cause.
void report_error(ngx_http_request_t* r, const Response& response, std::string_view id);

// For the 413 filter, which sends the two halves apart.
void set_response_head(ngx_http_request_t* r, const Response& response);
ngx_chain_t* make_body_chain(ngx_http_request_t* r, std::string_view body);

}  // namespace shortlink
