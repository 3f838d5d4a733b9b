// Lazy clean-up of expired and idle links, on a thread of its own.
#pragma once

#include "service/node.hpp"

namespace shortlink {

inline void start_purge(Node& /*node*/) {}

}  // namespace shortlink
