// How the shared memory is divided, and the keyed hash that places keys in it. Any thread of any worker.
#pragma once

#include <atomic>
#include <cstddef>
#include <cstdint>
#include <span>
#include <string_view>

#include "cache/bloom_filter.hpp"
#include "cache/conditions.hpp"
#include "cache/counters.hpp"
#include "cache/freshness.hpp"
#include "cache/link_cache.hpp"
#include "core/base/store_clock.hpp"
#include "core/settings/settings.hpp"

namespace shortlink {

// Part of the zone's name. Raise it with any change to what lies in shared memory.
inline constexpr unsigned zone_layout = 5;
inline constexpr std::size_t smallest_zone = std::size_t{1} << 20U;

// What the workers share about shortlink_purge.
struct PurgeNotes {
    std::atomic<std::size_t> newest_choice;  // A fingerprint of what the newest workers' configuration states.
    std::atomic<bool> keeps_idle_links;      // Whether it is known that no node has an age for idle links.
};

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
    // The same for all spellings of a code.
    std::uint64_t folded_hash(std::string_view key) const;

    // As Freshness does, for a record under either kind of key.
    Trust judge(HashedKey key, Position as_of, Instant now) const;
    bool is_overtaken(HashedKey key, Position as_of) const;

    // True if the Bloom filter is in use, and no link up to the log's cursor has this folded_hash().
    bool filter_lacks(std::uint64_t hash) const {
        return bloom_.is_built_since(freshness_.reset_at()) && !bloom_.is_overfull() && !bloom_.may_hold(hash);
    }

    LinkCache& links() { return links_; }
    Freshness& freshness() { return freshness_; }
    BloomFilter& bloom() { return bloom_; }
    // Which of the store's addresses the node uses, as ServerMemory counts.
    std::atomic<std::size_t>& server_choice() { return *server_choice_; }
    StoreClock& clock() { return *clock_; }
    PurgeNotes& purge_notes() { return *purge_notes_; }
    Counters& counters() { return counters_; }
    Conditions& conditions() { return conditions_; }
    // For ApiCalls.
    std::span<std::byte> api_call_memory() { return api_call_memory_; }
    // For RecentAdmins.
    std::span<std::byte> admin_memory() { return admin_memory_; }
    std::span<std::byte> rate_memory() { return rate_memory_; }
    // Counters of their own, which no flood of clients can push out.
    std::span<std::byte> quota_memory() { return quota_memory_; }

private:
    // The members take their memory from `rest_`, in this order.
    std::span<std::byte> take(std::size_t size);

    std::span<std::byte> rest_;
    std::span<std::byte> hash_secret_;
    Counters counters_;
    Conditions conditions_;
    std::span<std::byte> api_call_memory_;
    std::span<std::byte> admin_memory_;
    Freshness freshness_;
    std::span<std::byte> rate_memory_;
    std::span<std::byte> quota_memory_;
    std::atomic<std::size_t>* server_choice_;
    StoreClock* clock_;
    PurgeNotes* purge_notes_;
    BloomFilter bloom_;
    LinkCache links_;
};

}  // namespace shortlink
