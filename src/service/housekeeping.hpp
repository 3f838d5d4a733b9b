// A worker's upkeep, on threads of its own: prunes the change log and old Idempotency-Keys, probes the MySQL
// servers that it has left, and builds the Bloom filter. Safe on many nodes at once.
#pragma once

#include "service/node.hpp"

namespace shortlink {

void start_housekeeping(Node& node);

}  // namespace shortlink
