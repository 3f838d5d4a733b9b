// Builds and owns all that a worker needs to redirect. It asks an Origin for the truth, and knows no database.
// Event loop only, unless a part says otherwise.
#pragma once

#include <memory>

#include "service/clicks/click_pipeline.hpp"
#include "service/fleet/block_follower.hpp"
#include "service/fleet/quota_watch.hpp"
#include "service/resolve/resolver.hpp"
#include "service/visit/visit.hpp"

namespace shortlink {

class RedirectParts {
public:
    RedirectParts(const Settings& settings, Zone& zone, EventLoop& loop, Threads& threads, Origin& truth,
                  SavedState& saved, OriginTier::HasReplica has_replica);

    void start();
    // Comes before the worker's threads are told to end.
    void stop();

    // Zeros without Redis.
    RedisHealth redis_health() const { return redis ? redis->health() : RedisHealth(); }

    VisitContext visit_context(Instant instant, PreciseTime time) {
        const bool has_origin = settings_.has_origin();
        return {zone_, memory,     blocks.list(),  has_origin ? blocks.state() : BlocksState::level, quotas, instant,
                time,  has_origin, copy_tier.get()};
    }

    Origin& origin;
    CopyKeeper copy;
    LogFollower log;
    RedirectQuotas quotas;
    QuotaWatch quota_watch;
    BlockFollower blocks;
    MemoryTier memory;
    const std::unique_ptr<CopyTier> copy_tier;  // Null with neither a copy nor its filter.
    const std::unique_ptr<RedisClient> redis;   // Null without shortlink_redis.
    OriginTier origin_tier;
    Resolver resolver;
    ClickPipeline clicks;
    Lane password_lane;   // Checks of link passwords, which are slow on purpose.
    Lane admission_lane;  // The other admissions.
    Lane drawing_lane;    // QR codes for visitors.

private:
    const Settings& settings_;
    Zone& zone_;
    Threads& threads_;
};

}  // namespace shortlink
