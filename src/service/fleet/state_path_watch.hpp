// Looks once a second at the state path, so that the node knows of a full, read-only or removed folder before a click
// does. Also ends the conditions that have lapsed.
#pragma once

#include "cache/zone.hpp"
#include "core/settings/settings.hpp"
#include "runtime/threads.hpp"

namespace shortlink {

// On the event loop. All three must outlive the worker's threads.
void start_state_path_watch(const Settings& settings, Zone& zone, Threads& threads);

}  // namespace shortlink
