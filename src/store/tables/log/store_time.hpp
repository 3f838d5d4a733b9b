// Reading the store's clock, which also corrects the node's. Not on the event loop.
#pragma once

#include "core/base/time.hpp"
#include "store/sql/connection.hpp"

namespace shortlink {

// Takes the column that Dialect::clock() selects.
PreciseTime take_store_time(Row& row);

// Costs a statement. It is for work that deletes, which must not rely on what the node learnt a while ago.
PreciseTime read_store_time(Connection& db);

}  // namespace shortlink
