#include "clicks/summary/numbering.hpp"

#define XXH_INLINE_ALL
#include <xxhash.h>

#include "core/base/crypto.hpp"

namespace shortlink {
namespace {

constexpr std::uint64_t slot_number_mask = (1U << 22U) - 1;

}  // namespace

Numbering::Numbering() : seed_(random_number()), slots_(256) {}

// The top bit keeps a slot from looking free.
std::uint64_t Numbering::hash_of(std::string_view text, std::uint32_t tag) const {
    return (XXH3_64bits_withSeed(text.data(), text.size(), seed_) + tag * 0x9E3779B97F4A7C15) |
           (std::uint64_t{1} << 63U);
}

std::size_t Numbering::place_of(std::uint64_t hash) const {
    const std::size_t last = slots_.size() - 1;
    std::size_t index = hash & last;
    while (slots_[index] != 0 && (slots_[index] ^ hash) > slot_number_mask) {
        index = (index + 1) & last;
    }
    return index;
}

std::optional<std::uint32_t> Numbering::look_up(std::string_view text) const {
    const std::uint64_t slot = slots_[place_of(hash_of(text, 0))];
    return slot == 0 ? std::nullopt : std::optional(static_cast<std::uint32_t>(slot & slot_number_mask));
}

Numbering::Found Numbering::find(std::string_view text, std::uint32_t tag) {
    const std::uint64_t hash = hash_of(text, tag);
    std::uint64_t& slot = slots_[place_of(hash)];
    if (slot != 0) {
        return {static_cast<std::uint32_t>(slot & slot_number_mask), false};
    }
    const auto number = static_cast<std::uint32_t>(entries_.size());
    slot = (hash & ~slot_number_mask) | number;
    entries_.push_back({hash, static_cast<std::uint32_t>(texts_.size()), static_cast<std::uint32_t>(text.size()), tag});
    texts_ += text;
    if (entries_.size() * 2 > slots_.size()) {
        slots_.assign(slots_.size() * 2, 0);
        for (std::uint64_t next = 0; const Entry& entry : entries_) {
            slots_[place_of(entry.hash)] = (entry.hash & ~slot_number_mask) | next++;
        }
    }
    return {number, true};
}

}  // namespace shortlink
