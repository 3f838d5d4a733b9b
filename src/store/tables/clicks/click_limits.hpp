// The count of clicks towards max_clicks. Not on the event loop.
#pragma once

#include <string>

#include "store/sql/connection.hpp"

namespace shortlink {

// Spends a click of an enabled link if more than `reserve` are left. False if it did not.
bool spend_click_above(Connection& db, const std::string& key, int reserve);

// The same for a link from the configuration, which has no row. False once `allowed` clicks have been spent.
bool spend_configured_click(Connection& db, const std::string& key, std::int64_t allowed);

}  // namespace shortlink
