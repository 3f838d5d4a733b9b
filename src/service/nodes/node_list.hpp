// All nodes of the store, and how each of them is doing. Not on the event loop.
#pragma once

#include <vector>

#include "core/fleet/node_report.hpp"
#include "store/sql/connection.hpp"

namespace shortlink {

struct ListedNode {
    SeenNode seen;
    NodeStatus status;
};

// By name.
std::vector<ListedNode> list_nodes(Connection& db);

}  // namespace shortlink
