#include "cache/zone.hpp"

#define XXH_INLINE_ALL
#include <xxhash.h>

#include <cstring>

#include "cache/api_calls.hpp"
#include "core/base/crypto.hpp"
#include "core/link/any_case.hpp"

namespace shortlink {
namespace {

constexpr std::size_t admin_memory_size = std::size_t{64} << 10U;

// So that a bucket's directory and its first records cost one walk of the page table.
std::span<std::byte> on_page_boundary(std::span<std::byte> memory) {
    return memory.subspan(-reinterpret_cast<std::uintptr_t>(memory.data()) % 4096);
}

}  // namespace

std::size_t Zone::size_for(const Settings& settings) {
    // These come on top, with the share that nginx keeps of each page.
    const std::size_t extra = BloomFilter::size_for(settings.bloom) + ApiCalls::memory_size + admin_memory_size;
    return settings.zone_size + extra + extra / 128;
}

Zone::Zone(std::span<std::byte> memory, const Settings& settings, std::size_t worker)
    : rest_(memory),
      hash_secret_(take(XXH3_SECRET_DEFAULT_SIZE)),
      counters_(take(Counters::memory_size), worker),
      conditions_(take(Conditions::memory_size)),
      api_call_memory_(take(ApiCalls::memory_size)),
      admin_memory_(take(admin_memory_size)),
      freshness_(take(settings.zone_size / 100), settings),
      rate_memory_(take(settings.zone_size / 32)),
      quota_memory_(take(settings.zone_size / 256)),
      server_choice_(reinterpret_cast<std::atomic<std::size_t>*>(take(64).data())),
      clock_(reinterpret_cast<StoreClock*>(take(64).data())),
      purge_notes_(reinterpret_cast<PurgeNotes*>(take(64).data())),
      bloom_(take(BloomFilter::size_for(settings.bloom)), settings.bloom),
      links_(on_page_boundary(rest_)) {}

void Zone::format() {
    std::memcpy(hash_secret_.data(), random_bytes(hash_secret_.size()).data(), hash_secret_.size());
    freshness_.format(current_instant());
    links_.format();
}

[[gnu::hot, gnu::flatten]] std::uint64_t Zone::hash(std::string_view key) const {
    return XXH3_64bits_withSecret(key.data(), key.size(), hash_secret_.data(), XXH3_SECRET_DEFAULT_SIZE);
}

std::uint64_t Zone::folded_hash(std::string_view key) const { return hash(folded_key(without_any_case_mark(key))); }

[[gnu::hot, gnu::flatten]] Trust Zone::judge(HashedKey key, Position as_of, Instant now) const {
    const Trust trust = freshness_.judge(key.hash, as_of, now);
    return is_any_case_key(key.text) && freshness_.may_miss_spelling(key.hash, as_of) ? Trust::outdated : trust;
}

bool Zone::is_overtaken(HashedKey key, Position as_of) const {
    return freshness_.is_overtaken(key.hash, as_of) ||
           (is_any_case_key(key.text) && freshness_.may_miss_spelling(key.hash, as_of));
}

std::span<std::byte> Zone::take(std::size_t size) {
    const std::span<std::byte> part = rest_.first(size / 64 * 64);
    rest_ = rest_.subspan(part.size());
    return part;
}

}  // namespace shortlink
