// The last report of each node. Not on the event loop.
#pragma once

#include <set>
#include <span>
#include <string>
#include <vector>

#include "core/fleet/node_report.hpp"
#include "store/sql/connection.hpp"

namespace shortlink {

// Safe to repeat. Callers list the nodes by id, so that two of them cannot deadlock.
void save_nodes(Connection& db, std::span<const SeenNode> nodes);

// By name.
std::vector<SeenNode> load_nodes(Connection& db);

// The names of those that have not applied `position`, and whose autonomy had not run out by `time`.
std::vector<std::string> find_nodes_short_of(Connection& db, Position position, PreciseTime time);

// Those of the ids that an edge has reported under.
std::set<std::string> find_edges(Connection& db, std::span<const std::string> ids);
std::size_t count_edges(Connection& db);

// Hides the node until it is seen after `now`, so that a report which is still on its way does not bring it back.
// False if there is no such node.
bool forget_node(Connection& db, std::string_view id, PreciseTime now);

// Deletes the rows of nodes that were forgotten, or whose autonomy ran out, long before `now`.
void prune_nodes(Connection& db, PreciseTime now);

// The newest position from before `time`, or zero.
Position last_position_before(Connection& db, PreciseTime time);

}  // namespace shortlink
