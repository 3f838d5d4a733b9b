// The upkeep of the store, on threads of its own: prunes the rows that have served their time, and probes the MySQL
// servers that the node has left. The leading worker does it for the node. Safe on many nodes at once.
#pragma once

#include "core/settings/settings.hpp"
#include "runtime/threads.hpp"
#include "service/upkeep/retention.hpp"
#include "store/store.hpp"

namespace shortlink {

void start_housekeeping(const Settings& settings, const Retention& retention, Store& store, Threads& threads);

}  // namespace shortlink
