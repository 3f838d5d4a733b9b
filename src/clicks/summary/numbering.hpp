// Gives each distinct pair of a text and a tag the next number from zero. One thread at a time.
//
// Pairs are told apart by a randomly keyed hash alone, so a known one costs a single access to memory.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace shortlink {

class Numbering {
public:
    struct Found {
        std::uint32_t number;
        bool is_new;
    };

    Numbering();

    // Adds the pair if it is new. There is room for four million pairs.
    Found find(std::string_view text, std::uint32_t tag = 0);

    // For a text with the tag zero.
    std::optional<std::uint32_t> look_up(std::string_view text) const;

    // Valid until the next find().
    std::string_view text(std::uint32_t number) const {
        return {texts_.data() + entries_[number].offset, entries_[number].size};
    }
    std::uint32_t tag(std::uint32_t number) const { return entries_[number].tag; }
    std::size_t size() const { return entries_.size(); }
    std::size_t memory() const { return texts_.size() + entries_.size() * (sizeof(Entry) + 32); }

private:
    struct Entry {
        std::uint64_t hash;
        std::uint32_t offset;
        std::uint32_t size;
        std::uint32_t tag;
    };

    std::uint64_t hash_of(std::string_view text, std::uint32_t tag) const;
    std::size_t place_of(std::uint64_t hash) const;

    std::uint64_t seed_;
    std::vector<std::uint64_t> slots_;  // Each holds a hash's upper bits and its number, or zero if it is free.
    std::vector<Entry> entries_;
    std::string texts_;
};

}  // namespace shortlink
