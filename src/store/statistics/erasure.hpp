// Erases a link's statistics, and keeps out the clicks that must not count. Not on the event loop.
#pragma once

#include <span>
#include <vector>

#include "clicks/summary/click_batch.hpp"
#include "core/link/link.hpp"
#include "store/sql/connection.hpp"

namespace shortlink {

// As StatisticsLock::reset(), and deletes the link's rows of the click log. It makes its own transactions, and is safe
// to repeat.
void erase_statistics(Connection& db, const Link& link);

// What ClickBatch::pack() needs to know of each link key.
std::vector<LinkCheck> check_links(Connection& db, std::span<const std::string> keys);

}  // namespace shortlink
