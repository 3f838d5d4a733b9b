// Fills the Bloom filter from a scan of the origin, on a thread of its own: when the node starts, and again after
// it has missed part of the change log. One worker builds at a time. The log follower adds all later links.
#pragma once

#include "cache/zone.hpp"
#include "origin/origin.hpp"
#include "runtime/threads.hpp"

namespace shortlink {

void start_bloom_builder(const BloomSettings& settings, Zone& zone, Threads& threads, Origin& origin);

}  // namespace shortlink
