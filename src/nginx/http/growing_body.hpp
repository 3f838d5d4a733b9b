// Sends a body while a thread is still writing it, so that no proxy waits long for the next bytes. Event loop only.
#pragma once

#include "api/http/http.hpp"
#include "nginx/base/ngx.hpp"

namespace shortlink {

// For a response with a `growing_body`. If that breaks, the connection is closed before the body's end. Returns what a
// content handler returns.
ngx_int_t send_growing_response(ngx_http_request_t* r, const Response& response);

}  // namespace shortlink
