#include "cache/bloom_filter.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <numbers>

namespace shortlink {

std::size_t BloomFilter::size_for(const std::optional<BloomSettings>& settings) {
    if (!settings) {
        return 0;
    }
    const double bits = static_cast<double>(settings->links) * -std::log2(settings->error) / std::numbers::ln2;
    return sizeof(State) + (static_cast<std::size_t>(bits / 512) + 1) * 64;
}

BloomFilter::BloomFilter(std::span<std::byte> memory, const std::optional<BloomSettings>& settings) {
    if (settings) {
        state_ = reinterpret_cast<State*>(memory.data());
        words_ = {reinterpret_cast<std::atomic<std::uint64_t>*>(state_ + 1), (memory.size() - sizeof(State)) / 8};
        capacity_ = settings->links;
        probes_ = std::max(1, static_cast<int>(std::lround(-std::log2(settings->error))));
    }
}

// Double hashing. The high bits of each value choose the word, and the low ones the bit.
template <typename Visit>
bool BloomFilter::all_bits(std::uint64_t hash, Visit visit) const {
    const std::uint64_t step = std::rotl(hash * 0x9e3779b97f4a7c15U, 32) | 1U;
    for (int i = 0; i < probes_; ++i, hash += step) {
        const auto word = static_cast<std::size_t>((static_cast<__uint128_t>(hash) * words_.size()) >> 64U);
        if (!visit(words_[word], std::uint64_t{1} << (hash % 64))) {
            return false;
        }
    }
    return true;
}

void BloomFilter::add(std::uint64_t hash) {
    bool is_new = false;
    all_bits(hash, [&](std::atomic<std::uint64_t>& word, std::uint64_t bit) {
        if ((word.load() & bit) == 0) {
            is_new = (word.fetch_or(bit) & bit) == 0;
        }
        return true;
    });
    if (is_new) {
        ++state_->count;
    }
}

bool BloomFilter::may_hold(std::uint64_t hash) const {
    return all_bits(hash, [](const std::atomic<std::uint64_t>& word, std::uint64_t bit) { return (word & bit) != 0; });
}

bool BloomFilter::is_built_since(Position position) const {
    return state_ != nullptr && state_->built_from >= std::max<Position>(position, 1);
}

bool BloomFilter::claim_build(Instant now, std::chrono::milliseconds lease) {
    Instant until = state_->claimed_until;
    return now >= until && state_->claimed_until.compare_exchange_strong(until, now + lease);
}

void BloomFilter::finish_build(Position began_at) {
    for (Position seen = state_->built_from;
         seen < began_at && !state_->built_from.compare_exchange_weak(seen, began_at);) {
    }
}

}  // namespace shortlink
