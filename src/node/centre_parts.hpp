// Builds and owns what a node with a store does for other nodes: it keeps their list, and serves edges.
#pragma once

#include <atomic>

#include "node/store_parts.hpp"
#include "service/edges/change_feed.hpp"
#include "service/edges/edge_service.hpp"
#include "service/nodes/nodes.hpp"

namespace shortlink {

class CentreParts {
public:
    CentreParts(const Settings& settings, Zone& zone, EventLoop& loop, Threads& threads, StoreParts& database,
                LogFollower& log, std::function<NodeReport()> own_report);

    // Both on the event loop. stop() comes before the worker's threads are told to end.
    void start() { reports.start(threads_); }
    void stop();

    ReportWriter reports;
    Nodes nodes;
    ChangeFeed feed;
    EdgeService edges;
    std::atomic<std::size_t> waiting_bytes{0};  // Of the bodies of calls in the lanes.
    // For the calls of edges. Apart, so that neither a visitor nor a takedown waits behind a scan.
    Lane lookup_lane;
    Lane poll_lane;
    Lane bulk_lane;

private:
    Threads& threads_;
};

}  // namespace shortlink
