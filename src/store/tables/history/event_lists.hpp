// Reads the history, newest first. Not on the event loop.
//
// A link's creation has no row. It is worked out from the link, by undoing its edits.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "core/history/event.hpp"
#include "store/sql/connection.hpp"

namespace shortlink {

// `link` is a live one, or what was kept of a deleted one.
EventPage list_link_events(Connection& db, const Link& link, const std::optional<EventCursor>& after,
                           std::size_t limit);

// Those of the namespace's links, and all that are about no link.
EventPage list_all_events(Connection& db, std::string_view space, const std::optional<EventCursor>& after,
                          std::size_t limit);

// The present keys of up to `limit` links that were renamed or undeleted after that event. Moves `after` on.
std::vector<std::string> take_reappeared_keys(Connection& db, std::string_view space, EventId& after,
                                              std::size_t limit);

// Deletes the oldest events, and hides the creations from before that time. True if there may be more.
bool prune_events(Connection& db, PreciseTime before, std::size_t limit);

}  // namespace shortlink
