#include "node/redirect_parts.hpp"

#include "service/fleet/state_path_watch.hpp"
#include "service/resolve/bloom_builder.hpp"

namespace shortlink {
namespace {

constexpr Lane::Limits admission_limits{8, 1024};
constexpr Lane::Limits password_limits{2, 128, true};
constexpr Lane::Limits drawing_limits{1, 256, true};

}  // namespace

RedirectParts::RedirectParts(const Settings& settings, Zone& zone, EventLoop& loop, Threads& threads, Origin& truth,
                             SavedState& saved, OriginTier::HasReplica has_replica)
    : origin(truth),
      copy(settings, zone, threads, origin),
      log(settings, zone, threads, origin, saved, copy),
      quotas(zone),
      quota_watch(quotas, zone.freshness(), loop, threads, origin, saved),
      blocks(settings, zone.freshness(), loop, threads, origin, saved, log, quotas),
      memory(zone),
      copy_tier(copy.mode() == CopyMode::off ? nullptr : std::make_unique<CopyTier>(zone, loop, threads, copy, memory)),
      redis(settings.redis ? std::make_unique<RedisClient>(*settings.redis, loop, threads, zone) : nullptr),
      origin_tier(settings, zone, loop, threads, origin, log, std::move(has_replica)),
      resolver(zone, memory, copy_tier.get(), redis.get(), origin_tier),
      clicks(settings, zone, loop, threads, origin),
      password_lane(threads, "sl-password", password_limits),
      admission_lane(threads, "sl-visitor", admission_limits),
      drawing_lane(threads, "sl-qr", drawing_limits),
      settings_(settings),
      zone_(zone),
      threads_(threads) {}

void RedirectParts::start() {
    copy.start();
    if (copy_tier) {
        copy_tier->start();
    }
    log.start();
    blocks.start();
    quota_watch.start();
    clicks.start();
    start_state_path_watch(settings_, zone_, threads_);
    if (settings_.bloom) {
        start_bloom_builder(*settings_.bloom, zone_, threads_, origin);
    }
}

void RedirectParts::stop() {
    if (redis) {
        redis->close();
    }
    if (copy_tier) {
        copy_tier->stop();
    }
    blocks.stop();
    quota_watch.stop();
    clicks.stop();
    origin_tier.stop();
    password_lane.close();
    admission_lane.close();
    drawing_lane.close();
}

}  // namespace shortlink
