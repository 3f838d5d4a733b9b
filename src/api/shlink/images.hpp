// The bodies of /CODE/track and /CODE/qr-code. Any thread, but a QR code takes too long for the event loop.
#pragma once

#include <string>
#include <string_view>

#include "api/http/http.hpp"

namespace shortlink::shlink {

Response pixel_response();

// As in Shlink, a parameter of `query` that makes no sense gives way to its default.
Result<Response> qr_code_response(const std::string& short_url, std::string_view query);

}  // namespace shortlink::shlink
