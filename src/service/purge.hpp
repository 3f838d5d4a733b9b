// Lazy clean-up of expired and idle links, on threads of its own.
//
// Every worker takes part. Candidates are found without a lock, and judged again inside the transaction that
// deletes them, so an edit or another node's purge in between does no harm.
#pragma once

#include "service/node.hpp"

namespace shortlink {

// On the event loop.
void start_purge(Node& node);

}  // namespace shortlink
