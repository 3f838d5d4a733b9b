// The last tier: sends waiting lookups to the origin in batches, on pool threads. Event loop only.
#pragma once

#include "runtime/lane.hpp"
#include "service/fleet/log_follower.hpp"
#include "service/resolve/lookup_batcher.hpp"

namespace shortlink {

class OriginTier {
public:
    // Whether the origin has a copy that answers lookups while the store is down. Must not block.
    using HasReplica = std::function<bool()>;

    OriginTier(const Settings& settings, Zone& zone, EventLoop& loop, Threads& threads, Origin& origin,
               LogFollower& log, HasReplica has_replica);

    // `lookup.on_read` is called once, later. The lookup must live until then.
    void ask(Lookup& lookup) { (zone_.filter_lacks(lookup.folded_hash) ? unlikely_ : likely_).ask(lookup); }

    void stop() { lane_.close(); }

private:
    bool is_out_of_reach() const { return zone_.freshness().store_is_down() && !has_replica_(); }

    // These two run on the lane's threads.
    std::vector<LinkRead> read(const LinkBatch& batch);
    std::vector<LinkRead> read_unlikely(const LinkBatch& batch);

    Zone& zone_;
    Origin& origin_;
    LogFollower& log_;
    HasReplica has_replica_;
    Lane lane_;
    LookupBatcher likely_;
    LookupBatcher unlikely_;  // For keys that the Bloom filter lacks.
};

}  // namespace shortlink
