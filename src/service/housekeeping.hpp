// Prunes the change log and old Idempotency-Keys, on a thread of its own. Safe on many nodes at once.
#pragma once

#include "service/node.hpp"

namespace shortlink {

void start_housekeeping(Node& node);

}  // namespace shortlink
