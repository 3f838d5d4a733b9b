// Writing responses. Event loop only. The senders return what a content handler returns.
#pragma once

#include <memory>

#include "api/http/http.hpp"
#include "core/base/open_file.hpp"
#include "nginx/base/ngx.hpp"
#include "nginx/http/cache_control.hpp"

namespace shortlink {

// Adds `Cache-Control: no-store` unless the response has a Cache-Control of its own.
ngx_int_t send_response(ngx_http_request_t* r, const Response& response);
ngx_int_t send_response(ngx_http_request_t* r, const Response& head, ngx_chain_t* body);

// Keeps the file open until the request ends.
ngx_file_t& keep_for_reply(ngx_http_request_t* r, std::shared_ptr<const OpenFile> file);
// The end of a body: the file's bytes from `start` up to `end`.
ngx_chain_t* make_file_chain(ngx_http_request_t* r, ngx_file_t& file, std::uint64_t start, std::uint64_t end);

// `location` must outlive the request. With no `browser_cache`, the redirect is not to be stored.
ngx_int_t send_redirect(ngx_http_request_t* r, int status, std::string_view location,
                        std::chrono::seconds browser_cache, Caching caching);

// Puts an error's id into the reply's headers, and into the log beside its cause.
void report_error(ngx_http_request_t* r, const Response& response, std::string_view id);
// Counts and times an API call that is about to be answered, and reports it if it has failed.
void report_api_response(ngx_http_request_t* r, const Request& request, const Response& response);

// For the 413 filter, which sends the two halves apart.
void set_response_head(ngx_http_request_t* r, const Response& response);
ngx_chain_t* make_body_chain(ngx_http_request_t* r, std::string_view body);

}  // namespace shortlink
