// The node's metrics in shared memory, where they outlive reloads. Any thread of any worker.
// Each worker adds to cache lines of its own, and a reader sums them.
#pragma once

#include <array>
#include <atomic>
#include <cstddef>
#include <cstdint>
#include <span>

#include "core/base/time.hpp"

namespace shortlink {

enum class Counter : std::size_t {
    evictions,
    store_errors,
    redis_errors,
    store_reads,
    failovers,
    overloads,
    clicks_spooled,
    clicks_stored,
    clicks_dropped_buffer_full,
    clicks_dropped_spool_full,
    clicks_dropped_write_failed,
    clicks_dropped_damaged,
    spool_write_errors,
    spool_damaged_files,
    upload_errors,
    webhook_successes,
    webhook_failures,
    webhook_expiries,
    // These two start ranges, which service/resolve/request_counters.hpp divides.
    requests,
    lookups = requests + 72,
    end = lookups + 64,
};

constexpr Counter operator+(Counter first, std::size_t offset) {
    return static_cast<Counter>(static_cast<std::size_t>(first) + offset);
}

enum class Gauge : std::size_t { lookup_queue, api_queue, nodes_ok, nodes_behind, nodes_lost, webhook_delay };

// What lies in the node's spool. Writers add to it, and whoever lists the folder sets it right.
struct alignas(64) SpoolLevel {
    std::atomic<std::uint64_t> bytes;
    std::atomic<std::uint64_t> files;
    std::atomic<Instant> listed_at;
};

class Counters {
    struct alignas(64) Share {
        std::array<std::atomic<std::uint64_t>, static_cast<std::size_t>(Counter::end)> counters;
        std::array<std::atomic<std::uint64_t>, 8> gauges;
    };
    static constexpr std::size_t share_count = 128;

public:
    static constexpr std::size_t memory_size = share_count * sizeof(Share) + sizeof(SpoolLevel);

    // `worker` is any number that running workers are unlikely to have in common.
    Counters(std::span<std::byte> memory, std::size_t worker)
        : shares_(reinterpret_cast<Share*>(memory.data()), share_count), own_(&shares_[worker % share_count]) {}

    void add(Counter counter, std::uint64_t amount = 1) {
        own_->counters[static_cast<std::size_t>(counter)].fetch_add(amount, std::memory_order_relaxed);
    }

    void set(Gauge gauge, std::uint64_t value) {
        own_->gauges[static_cast<std::size_t>(gauge)].store(value, std::memory_order_relaxed);
    }

    // For a worker that starts or stops.
    void clear_gauges() {
        for (std::atomic<std::uint64_t>& gauge : own_->gauges) {
            gauge = 0;
        }
    }

    SpoolLevel& spool() const { return *reinterpret_cast<SpoolLevel*>(shares_.data() + share_count); }

    std::uint64_t total(Counter counter) const { return sum(&Share::counters, static_cast<std::size_t>(counter)); }
    std::uint64_t total(Gauge gauge) const { return sum(&Share::gauges, static_cast<std::size_t>(gauge)); }

private:
    template <typename Values>
    std::uint64_t sum(Values Share::*values, std::size_t index) const {
        std::uint64_t total = 0;
        for (const Share& share : shares_) {
            total += (share.*values)[index].load(std::memory_order_relaxed);
        }
        return total;
    }

    std::span<Share> shares_;
    Share* own_;
};

}  // namespace shortlink
