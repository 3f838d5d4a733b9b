// Finds a link that shared memory lacks: in the copy, in Redis, and then at the origin. Each answer fills the caches
// before it. However many requests want a key, one lookup runs for it. Event loop only.
#pragma once

#include <memory>
#include <string>
#include <unordered_map>

#include "redis/client/redis_client.hpp"
#include "redis/protocol/value.hpp"
#include "service/resolve/copy_tier.hpp"
#include "service/resolve/memory_tier.hpp"
#include "service/resolve/origin_tier.hpp"

namespace shortlink {

class Resolver {
public:
    // `copy` and `redis` may be null.
    Resolver(Zone& zone, MemoryTier& memory, CopyTier* copy, RedisClient* redis, OriginTier& origin)
        : zone_(zone), freshness_(zone.freshness()), memory_(memory), copy_(copy), redis_(redis), origin_(origin) {}

    // Answers `waiter` later, unless it leaves first. False if too many lookups are under way.
    [[nodiscard]] bool look_up(HashedKey key, Waiter& waiter);

private:
    std::unique_ptr<Lookup> new_lookup(std::string_view name, std::uint64_t hash);
    void ask_copy(Lookup& lookup);
    void on_copy_read(Lookup& lookup, const LinkRead& read);
    void ask_beyond_copy(Lookup& lookup);
    void ask_redis(Lookup& lookup, HashedKey key);
    void on_redis_value(Lookup& lookup, HashedKey key, std::string_view bytes);
    Trust judge_redis_value(HashedKey key, const RedisValue& value);
    void on_origin_read(Lookup& lookup, const LinkRead& read);
    // False if the link has changed since the read began.
    bool fill_tiers(const Lookup& lookup, const LinkRead& read);
    void fill_memory(const Lookup& lookup, HashedKey key, Stamped value);
    void finish(Lookup& lookup, const Answer& answer);

    Zone& zone_;
    Freshness& freshness_;
    MemoryTier& memory_;
    CopyTier* copy_;
    RedisClient* redis_;
    OriginTier& origin_;
    std::unordered_map<std::string_view, std::unique_ptr<Lookup>> lookups_;
};

}  // namespace shortlink
