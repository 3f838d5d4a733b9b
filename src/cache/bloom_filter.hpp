// The Bloom filter of all codes, in shared memory. Any thread of any worker.
//
// Bits are only ever set, so builders and followers that overlap, or die half way, do no harm.
#pragma once

#include <atomic>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>

#include "core/base/time.hpp"
#include "core/link/link.hpp"
#include "core/settings/settings.hpp"

namespace shortlink {

class BloomFilter {
public:
    // Zero without settings.
    static std::size_t size_for(const std::optional<BloomSettings>& settings);

    // `memory` starts out as zeros. Without settings the filter is never built, and holds everything.
    BloomFilter(std::span<std::byte> memory, const std::optional<BloomSettings>& settings);

    // Both take Zone::folded_hash() of a link's key.
    void add(std::uint64_t hash);
    bool may_hold(std::uint64_t hash) const;

    // Whether it was built from a scan that began at or after `position`.
    bool is_built_since(Position position) const;
    // About how many different keys were added.
    std::uint64_t count() const { return state_ == nullptr ? 0 : state_->count.load(); }
    bool is_overfull() const { return count() > capacity_; }

    // True for one builder, until `lease` has passed without renew_build().
    bool claim_build(Instant now, std::chrono::milliseconds lease);
    void renew_build(Instant until) { state_->claimed_until = until; }
    // All links that were committed up to `began_at` have been added.
    void finish_build(Position began_at);

private:
    struct alignas(64) State {
        std::atomic<Position> built_from;
        std::atomic<Instant> claimed_until;
        alignas(64) std::atomic<std::uint64_t> count;
    };

    template <typename Visit>
    bool all_bits(std::uint64_t hash, Visit visit) const;

    State* state_ = nullptr;
    std::span<std::atomic<std::uint64_t>> words_;
    std::uint64_t capacity_ = 0;
    int probes_ = 0;
};

}  // namespace shortlink
