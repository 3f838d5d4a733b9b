// Fills the Bloom filter from the links' table, on a thread of its own: when the node starts, and again after
// it has missed part of the change log. One worker builds at a time. The log follower adds all later links.
#pragma once

#include "service/node.hpp"

namespace shortlink {

void start_bloom_builder(Node& node);

}  // namespace shortlink
