// How the shared memory is divided, and the keyed hash that places keys in it. Any thread of any worker.
#pragma once

#include <atomic>
#include <cstddef>
#include <cstdint>
#include <span>
#include <string_view>

#include "cache/bloom_filter.hpp"
#include "cache/counters.hpp"
#include "cache/freshness.hpp"
#include "cache/link_cache.hpp"
#include "core/settings.hpp"

namespace shortlink {

// Part of the zone's name. Raise it with any change to what lies in shared memory.
inline constexpr unsigned zone_layout = 1;
inline constexpr std::size_t smallest_zone = std::size_t{1} << 20U;

// One process's view of the zone. The memory starts out as zeros, on which one process calls format().
class Zone {
public:
    // How much shared memory to ask nginx for.
    static std::size_t size_for(const Settings& settings);

    Zone(std::span<std::byte> memory, const Settings& settings, std::size_t worker);
    void format();

    // Keyed at random for each zone, since users choose aliases and could otherwise crowd one bucket.
    std::uint64_t hash(std::string_view key) const;
    HashedKey hashed(std::string_view key) const { return {key, hash(key)}; }

    // True if the Bloom filter is in use, and no link up to the log's cursor has this hash.
    bool filter_lacks(std::uint64_t hash) const {
        return bloom_.is_built_since(freshness_.reset_at()) && !bloom_.is_overfull() && !bloom_.may_hold(hash);
    }

    LinkCache& links() { return links_; }
    Freshness& freshness() { return freshness_; }
    BloomFilter& bloom() { return bloom_; }
    // Which of the store's addresses the node uses.
    std::atomic<std::size_t>& server_choice() { return *server_choice_; }
    Counters& counters() { return counters_; }
    std::span<std::byte> rate_memory() { return rate_memory_; }

private:
    // The members take their memory from `rest_`, in this order.
    std::span<std::byte> take(std::size_t size);

    std::span<std::byte> rest_;
    std::span<std::byte> hash_secret_;
    Counters counters_;
    Freshness freshness_;
    std::span<std::byte> rate_memory_;
    std::atomic<std::size_t>* server_choice_;
    BloomFilter bloom_;
    LinkCache links_;
};

}  // namespace shortlink
