#include "cache/zone.hpp"

#define XXH_INLINE_ALL
#include <xxhash.h>

#include <cstring>

#include "core/crypto.hpp"

namespace shortlink {
namespace {

// So that a bucket's directory and its first records cost one walk of the page table.
std::span<std::byte> on_page_boundary(std::span<std::byte> memory) {
    return memory.subspan(-reinterpret_cast<std::uintptr_t>(memory.data()) % 4096);
}

}  // namespace

std::size_t Zone::size_for(const Settings& settings) {
    // The filter comes on top, with the share that nginx keeps of each page.
    const std::size_t filter = BloomFilter::size_for(settings.bloom);
    return settings.zone_size + filter + filter / 128;
}

Zone::Zone(std::span<std::byte> memory, const Settings& settings, std::size_t worker)
    : rest_(memory),
      hash_secret_(take(XXH3_SECRET_DEFAULT_SIZE)),
      counters_(take(Counters::memory_size), worker),
      freshness_(take(settings.zone_size / 128), settings),
      rate_memory_(take(settings.zone_size / 32)),
      server_choice_(reinterpret_cast<std::atomic<std::size_t>*>(take(64).data())),
      bloom_(take(BloomFilter::size_for(settings.bloom)), settings.bloom),
      links_(on_page_boundary(rest_)) {}

void Zone::format() {
    std::memcpy(hash_secret_.data(), random_bytes(hash_secret_.size()).data(), hash_secret_.size());
    freshness_.format(current_instant());
    links_.format();
}

std::uint64_t Zone::hash(std::string_view key) const {
    return XXH3_64bits_withSecret(key.data(), key.size(), hash_secret_.data(), XXH3_SECRET_DEFAULT_SIZE);
}

std::span<std::byte> Zone::take(std::size_t size) {
    const std::span<std::byte> part = rest_.first(size / 64 * 64);
    rest_ = rest_.subspan(part.size());
    return part;
}

}  // namespace shortlink
