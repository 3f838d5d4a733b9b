// A link's ETag, which changes with all that an edit can change, and with nothing that a click does. Any thread.
#pragma once

#include <string>
#include <string_view>

#include "core/base/problem.hpp"
#include "core/link/link.hpp"

namespace shortlink {

// With its quotes.
std::string etag_of(const Link& link);

// Takes the value of If-Match, which is empty where there is none.
Refusal check_version(const Link& link, std::string_view if_match);

}  // namespace shortlink
