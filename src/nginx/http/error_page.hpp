// What a visitor sees in place of a redirect. Event loop only.
#pragma once

#include "api/http/http.hpp"
#include "core/base/problem.hpp"
#include "nginx/base/ngx.hpp"
#include "service/visit/decision.hpp"

namespace shortlink {

// The page in the visitor's language, with the headers that it needs.
Response interstitial_response(const ngx_http_request_t* r, const Interstitial& page);

// Leaves the answer to error_page where the location has one for this status. Otherwise it sends a page, or
// problem+json to a client that asks for JSON. Returns what a content handler returns.
ngx_int_t send_error_page(ngx_http_request_t* r, const Problem& problem);

}  // namespace shortlink
