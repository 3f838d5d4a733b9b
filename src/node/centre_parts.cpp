#include "node/centre_parts.hpp"

namespace shortlink {
namespace {

constexpr std::size_t most_edge_lookups = 1024;
constexpr Lane::Limits edge_poll_limits{2, most_edges, true};
constexpr Lane::Limits edge_bulk_limits{2, 2048, true};

}  // namespace

CentreParts::CentreParts(const Settings& settings, Zone& zone, EventLoop& loop, Threads& threads, StoreParts& database,
                         LogFollower& log, std::function<NodeReport()> own_report)
    : reports(settings, zone, database.store, std::move(own_report)),
      nodes(database.store, database.committer, reports, log, threads),
      feed(zone.freshness(), loop, threads, database.origin),
      edges(zone, database.origin, log, reports),
      lookup_lane(threads, "sl-edge-lookup", {settings.store.connections, most_edge_lookups}),
      poll_lane(threads, "sl-edge-poll", edge_poll_limits),
      bulk_lane(threads, "sl-edge-bulk", edge_bulk_limits),
      threads_(threads) {}

void CentreParts::stop() {
    reports.stop();
    feed.stop();
    for (Lane* lane : {&lookup_lane, &poll_lane, &bulk_lane}) {
        lane->close();
    }
}

}  // namespace shortlink
