// Finds a request's key, and who it belongs to.
#pragma once

#include "api/route.hpp"

namespace shortlink {

// On an API thread. Refuses a caller who is less than the route needs.
Result<Caller> identify(Node& node, const Request& request, Needs needs);

}  // namespace shortlink
