#include "cache/rate_counters.hpp"

#include <algorithm>
#include <limits>

namespace shortlink {
namespace {

// A count and the end of its period, in one word, so that they change together.
struct RateTally {
    static constexpr unsigned count_bits = 24;
    static constexpr std::uint32_t banned = (1U << count_bits) - 1;
    static constexpr std::int64_t last_millisecond = (std::int64_t{1} << (64 - count_bits)) - 1;

    std::uint32_t count = 0;
    Instant until{};

    static RateTally unpack(std::uint64_t word) {
        return {static_cast<std::uint32_t>(word & banned), Instant(std::chrono::milliseconds(word >> count_bits))};
    }

    // What counts of a stored word now. A period that is too long was left by the slot's previous key; the
    // margin is for workers whose clocks were read at different times.
    static RateTally current(std::uint64_t word, const Rate& rate, Instant now) {
        const RateTally tally = unpack(word);
        const bool is_foreign = tally.until > now + std::max(rate.period, rate.ban) + std::chrono::seconds(10);
        return tally.until <= now || is_foreign ? RateTally{0, now + rate.period} : tally;
    }

    std::uint64_t pack() const {
        return static_cast<std::uint64_t>(std::min(until.time_since_epoch().count(), last_millisecond)) << count_bits |
               count;
    }

    std::chrono::seconds left(Instant now) const { return std::chrono::ceil<std::chrono::seconds>(until - now); }
};

}  // namespace

std::chrono::seconds RateCounters::count(std::uint64_t key, const Rate& rate, Instant now, std::uint32_t least) {
    Slot& slot = find_or_claim(key, now);
    for (std::uint64_t word = slot.tally;;) {
        RateTally tally = RateTally::current(word, rate, now);
        tally.count = std::max(tally.count, least);
        const bool allowed = tally.count < rate.events;
        if (!allowed && (tally.count == RateTally::banned || rate.ban.count() == 0)) {
            return tally.left(now);
        }
        const RateTally next =
            allowed ? RateTally{tally.count + 1, tally.until} : RateTally{RateTally::banned, now + rate.ban};
        if (slot.tally.compare_exchange_weak(word, next.pack())) {
            return allowed ? std::chrono::seconds() : rate.ban;
        }
    }
}

std::chrono::seconds RateCounters::wait(std::uint64_t key, const Rate& rate, Instant now) const {
    const Slot* slot = find(key);
    const RateTally tally = RateTally::current(slot != nullptr ? slot->tally.load() : 0, rate, now);
    return tally.count < rate.events ? std::chrono::seconds() : tally.left(now);
}

std::uint32_t RateCounters::events(std::uint64_t key, const Rate& rate, Instant now) const {
    const Slot* slot = find(key);
    return RateTally::current(slot != nullptr ? slot->tally.load() : 0, rate, now).count;
}

void RateCounters::refund(std::uint64_t key) {
    Slot* slot = find(key);
    for (std::uint64_t word = slot != nullptr ? slot->tally.load() : 0;;) {
        const std::uint32_t events = RateTally::unpack(word).count;
        if (events == 0 || events == RateTally::banned || slot->tally.compare_exchange_weak(word, word - 1)) {
            return;
        }
    }
}

RateCounters::Slot* RateCounters::find(std::uint64_t key) const {
    for (Slot& slot : bucket_of(key)) {
        if (slot.key == key) {
            return &slot;
        }
    }
    return nullptr;
}

// Workers that bring the same new key at once see the same victim, and the loser finds the winner's slot.
RateCounters::Slot& RateCounters::find_or_claim(std::uint64_t key, Instant now) {
    while (true) {
        Slot* victim = bucket_of(key).data();
        std::uint64_t victim_word = 0;
        std::uint64_t victim_key = 0;
        std::uint32_t lowest = std::numeric_limits<std::uint32_t>::max();
        for (Slot& slot : bucket_of(key)) {
            const std::uint64_t word = slot.tally;
            const std::uint64_t holder = slot.key;
            if (holder == key) {
                return slot;
            }
            const RateTally tally = RateTally::unpack(word);
            if (const std::uint32_t worth = tally.until > now ? tally.count : 0; worth < lowest) {
                lowest = worth;
                victim = &slot;
                victim_word = word;
                victim_key = holder;
            }
        }
        // Emptied first, so that the new key never sees the old one's count.
        if (victim->tally.compare_exchange_strong(victim_word, 0) &&
            victim->key.compare_exchange_strong(victim_key, key)) {
            return *victim;
        }
    }
}

}  // namespace shortlink
