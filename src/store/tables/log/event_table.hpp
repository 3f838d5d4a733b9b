// The table of events: who changed what, in the order of the commits. Not on the event loop.
//
// A new link has no row here, so that it costs a create nothing.
#pragma once

#include <span>

#include "core/history/event.hpp"
#include "store/sql/connection.hpp"

namespace shortlink {

// For Transaction, which holds the log's head.
void insert_events(Connection& db, std::span<const Event> events);

// These three are for links' keys, and for the events that have been saved.
void rename_link_events(Connection& db, std::string_view key, std::string_view new_code);
// They stay in the list of all events, but are no part of the history of the code's next link.
void retire_link_events(Connection& db, std::span<const std::string> keys);
// Those of the code's earlier links too.
void delete_link_events(Connection& db, std::span<const std::string> keys);

}  // namespace shortlink
