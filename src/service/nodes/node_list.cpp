#include "service/nodes/node_list.hpp"

#include "store/tables/log/node_table.hpp"

namespace shortlink {
namespace {

constexpr auto node_is_behind_after = 2 * report_interval;
constexpr auto node_is_lost_after = 3 * report_interval;

}  // namespace

std::vector<ListedNode> list_nodes(Connection& db) {
    const PreciseTime now = current_precise_time();
    const Position overdue = last_position_before(db, now - node_is_behind_after);
    std::vector<ListedNode> nodes;
    for (SeenNode& node : load_nodes(db)) {
        const NodeStatus in_contact = node.report.applied < overdue ? NodeStatus::behind : NodeStatus::ok;
        const NodeStatus status = now - node.seen_at > node_is_lost_after ? NodeStatus::lost : in_contact;
        nodes.push_back({std::move(node), status});
    }
    return nodes;
}

}  // namespace shortlink
