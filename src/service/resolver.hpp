// Finds a link for a redirect: in shared memory, then in Redis, then in the store. Event loop only.
// However many requests want a key, one lookup runs for it.
#pragma once

#include <array>
#include <memory>
#include <string>
#include <unordered_map>

#include "redis/value.hpp"
#include "service/lookup.hpp"
#include "service/node.hpp"
#include "service/store_reader.hpp"

namespace shortlink {

class Resolver {
public:
    explicit Resolver(Node& node);

    // Takes no lock and allocates nothing. The record is valid until the next call.
    std::optional<Answer> from_memory(HashedKey key, Instant now);

    // Answers `waiter` later, unless it leaves first. False if too many lookups are under way.
    [[nodiscard]] bool look_up(HashedKey key, Waiter& waiter);

private:
    void ask_redis(Lookup& lookup);
    void on_redis_value(Lookup& lookup, std::string_view bytes);
    Trust judge_redis_value(const Lookup& lookup, const RedisValue& value);
    void ask_store(Lookup& lookup);
    void on_store_read(Lookup& lookup, const StoreRead& read);
    void fill_memory(const Lookup& lookup, Stamped value);
    void finish(Lookup& lookup, const Answer& answer);

    Node& node_;
    Freshness& freshness_;
    LinkReader links_;
    StoreReader store_;
    StoreReader unlikely_;  // For keys that the Bloom filter lacks.
    std::unordered_map<std::string_view, std::unique_ptr<Lookup>> lookups_;
    std::array<char, LinkCache::bucket_size> buffer_{};
};

}  // namespace shortlink
