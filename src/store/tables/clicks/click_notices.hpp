// Tells the webhooks of an upload's clicks. Not on the event loop.
#pragma once

#include <span>
#include <string>

#include "core/link/link.hpp"
#include "store/sql/connection.hpp"

namespace shortlink {

// Inside the transaction that appends the parts, which are those of ClickSet::pack(), and ends at `position`.
void queue_click_messages(Connection& db, Position position, std::span<const std::string> parts);

}  // namespace shortlink
