#include "service/resolve/origin_tier.hpp"

namespace shortlink {

OriginTier::OriginTier(const Settings& settings, Zone& zone, EventLoop& loop, Threads& threads, Origin& origin,
                       LogFollower& log, HasReplica has_replica)
    : zone_(zone),
      origin_(origin),
      log_(log),
      has_replica_(std::move(has_replica)),
      lane_(threads, "sl-lookup", {settings.store.connections, settings.store.connections * 2}),
      likely_(loop, lane_, settings.store.connections, std::bind_front(&OriginTier::read, this),
              std::bind_front(&OriginTier::is_out_of_reach, this)),
      unlikely_(loop, lane_, 1, std::bind_front(&OriginTier::read_unlikely, this),
                std::bind_front(&OriginTier::is_out_of_reach, this)) {}

std::vector<LinkRead> OriginTier::read(const LinkBatch& batch) {
    log_.ensure_started();
    return origin_.lookup(batch.keys);
}

// Brings the Bloom filter up to date, and asks only for the keys that it holds then.
std::vector<LinkRead> OriginTier::read_unlikely(const LinkBatch& batch) {
    const bool filter_is_current = log_.catch_up(batch.asked_at);
    LinkBatch rest;
    std::vector<std::size_t> places;
    for (std::size_t i = 0; i < batch.keys.size(); ++i) {
        if (!filter_is_current || !zone_.filter_lacks(zone_.folded_hash(batch.keys[i]))) {
            rest.keys.push_back(batch.keys[i]);
            places.push_back(i);
        }
    }
    std::vector<LinkRead> reads(batch.keys.size(), {Presence::absent});
    std::vector<LinkRead> asked = places.empty() ? std::vector<LinkRead>() : read(rest);
    for (std::size_t i = 0; i < asked.size(); ++i) {
        reads[places[i]] = std::move(asked[i]);
    }
    return reads;
}

}  // namespace shortlink
