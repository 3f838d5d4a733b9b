// What a visitor sees when a short URL leads nowhere. Event loop only.
#pragma once

#include "api/http.hpp"
#include "core/problem.hpp"
#include "dashboard/visitor_page.hpp"
#include "nginx/ngx.hpp"

namespace shortlink {

// The page in the visitor's language, with the headers that it needs.
Response page_response(const ngx_http_request_t* r, int status, const VisitorPage& page);

// Leaves the answer to error_page where the location has one for this status. Otherwise it sends a page, or
// problem+json to a client that asks for JSON. Returns what a content handler returns.
ngx_int_t send_error_page(ngx_http_request_t* r, const Problem& problem);

}  // namespace shortlink
