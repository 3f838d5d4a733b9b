#include "clicks/numbering.hpp"

#define XXH_INLINE_ALL
#include <xxhash.h>

#include "core/crypto.hpp"

namespace shortlink {
namespace {

constexpr std::uint64_t slot_number_mask = (1U << 22U) - 1;

}  // namespace

Numbering::Numbering() : seed_(random_number()), slots_(256) {}

std::uint64_t& Numbering::slot_of(std::uint64_t hash) {
    const std::size_t last = slots_.size() - 1;
    std::size_t index = hash & last;
    while (slots_[index] != 0 && (slots_[index] ^ hash) > slot_number_mask) {
        index = (index + 1) & last;
    }
    return slots_[index];
}

Numbering::Found Numbering::find(std::string_view text, std::uint32_t tag) {
    // The top bit keeps a slot from looking free.
    const std::uint64_t hash =
        (XXH3_64bits_withSeed(text.data(), text.size(), seed_) + tag * 0x9E3779B97F4A7C15) | (std::uint64_t{1} << 63U);
    std::uint64_t& slot = slot_of(hash);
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
            slot_of(entry.hash) = (entry.hash & ~slot_number_mask) | next++;
        }
    }
    return {number, true};
}

}  // namespace shortlink
