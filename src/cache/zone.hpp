// How the shared memory is divided, and the keyed hash that places keys in it. Any thread of any worker.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <string_view>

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

    LinkCache& links() { return links_; }
    Freshness& freshness() { return freshness_; }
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
    LinkCache links_;
};

}  // namespace shortlink
