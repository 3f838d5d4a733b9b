// Turns what the store's calls meet into the node's conditions and counters. Any thread but the event loop.
#pragma once

#include "cache/zone.hpp"
#include "runtime/threads.hpp"
#include "store/store.hpp"

namespace shortlink {

// Adds the hooks that report. The zone must outlive the store.
Store::Hooks with_reporting(Store::Hooks hooks, Zone& zone);

// On the event loop. Tries writes in the background, so that the node knows without a user's write when they begin to
// fail, and when they work again.
void start_write_watch(Store& store, Zone& zone, Threads& threads);

}  // namespace shortlink
