// Counts events per key and period in shared memory of a fixed size. Any thread of any worker; takes no lock.
//
// A key's period starts with its first event. When a bucket is full, the key with the lowest count makes room
// and a banned one goes last, so a flood of new keys does not wipe out what is known of the busy ones.
#pragma once

#include <array>
#include <atomic>
#include <chrono>
#include <cstdint>
#include <span>

#include "core/base/time.hpp"

namespace shortlink {

struct Rate {
    std::uint32_t events;  // Allowed in one period; fewer than 2^24 - 1.
    std::chrono::seconds period;
    std::chrono::seconds ban{};  // How long a key that goes over is refused. Zero: until its period ends.
};

// A view that costs nothing to make: `RateCounters(zone.rate_memory())`. A key is a Zone::hash() of text that
// starts with the name of its purpose, and is always used with the same Rate.
class RateCounters {
public:
    // `memory` starts out as zeros.
    explicit RateCounters(std::span<std::byte> memory)
        : buckets_(reinterpret_cast<Bucket*>(memory.data()), memory.size() / sizeof(Bucket)) {}

    // Counts an event and returns zero, or refuses it and returns how long the key has to wait. `least` is how many
    // events the period is known to have had, here or elsewhere.
    std::chrono::seconds count(std::uint64_t key, const Rate& rate, Instant now, std::uint32_t least = 0);

    // The events of the period that is running.
    std::uint32_t events(std::uint64_t key, const Rate& rate, Instant now) const;
    // How long until the key may have another event; zero if it may now. Counts nothing.
    std::chrono::seconds wait(std::uint64_t key, const Rate& rate, Instant now) const;
    // Takes back an event that count() allowed.
    void refund(std::uint64_t key);

private:
    struct Slot {
        std::atomic<std::uint64_t> key;
        std::atomic<std::uint64_t> tally;
    };
    using Bucket = std::array<Slot, 8>;

    Bucket& bucket_of(std::uint64_t key) const { return buckets_[((key >> 32U) * buckets_.size()) >> 32U]; }
    Slot* find(std::uint64_t key) const;
    Slot& find_or_claim(std::uint64_t key, Instant now);

    std::span<Bucket> buckets_;
};

}  // namespace shortlink
