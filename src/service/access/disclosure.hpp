// What a create tells of a link that was there already, to a caller who may not read it. Any thread.
#pragma once

#include "core/base/problem.hpp"
#include "core/link/link.hpp"
#include "service/access/scope.hpp"

namespace shortlink {

// Refuses a link that has left the caller's reach. For a key that may only create, it takes from `found` what that key
// has not sent itself, and refuses a link that another key made, that only the external id has found, and that leads
// elsewhere.
Refusal withhold_from_creator(const Caller& caller, const Link& wanted, Link& found);

}  // namespace shortlink
