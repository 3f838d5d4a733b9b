// Reads folded statistics together with the uploads that are not folded yet. Any thread but the event loop.
//
// A process keeps those uploads unpacked in memory, and loads only the new ones. It checks them against the store's
// head on every use, so they are never out of date.
#pragma once

#include <functional>

#include "clicks/summary/click_set.hpp"
#include "store/tables/clicks/stats_head.hpp"

namespace shortlink {

// Calls `read_folded`, again if a fold came between, and then `add_recent` once. So each click is seen exactly once.
// `add_recent` holds up other readers, and must not use the store.
void read_statistics(Connection& db, const std::function<void(Conversion)>& read_folded,
                     const std::function<void(const ClickSet&)>& add_recent);

// Until what 1.0.0 stored has been converted, only links' totals may be read. Asking first also spares
// read_statistics() a needless `read_folded`.
bool are_statistics_converted(Connection& db);

// Frees the memory, if nothing has been read for a while.
void forget_unused_recent_clicks();

}  // namespace shortlink
