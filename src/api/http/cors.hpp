// Lets pages on the origins of shortlink_cors call an API. Any thread.
#pragma once

#include <optional>

#include "api/http/http.hpp"

namespace shortlink {

// The complete answer, if the request is a browser's preflight. It needs no key.
std::optional<Response> answer_preflight(const Request& request);

// For every other response, refusals too. Cookies are never allowed across origins: a page must send a key.
Response with_cors(const Request& request, Response response);

}  // namespace shortlink
