// Cuts texts into the runs of bytes that signatures hold, and hashes those. Any thread.
//
// Whether some bytes are a run depends on those bytes alone. So each run of a text is also a run of any text that
// contains it, which is why a search misses no link.
#pragma once

#include <array>
#include <cstdint>
#include <string_view>
#include <vector>

namespace shortlink {

// A break is an ASCII character that is no letter or digit. Bytes beyond ASCII count as letters.
struct RunShape {
    enum Of { any_bytes, letters, letters_and_digits, breaks };

    Of of = any_bytes;
    std::size_t count = 0;
    std::size_t margin = 0;  // A run of breaks has all that lies between them, and this many bytes on either side.
};

class TextRuns {
public:
    // No run reaches from one text into the next.
    void add(std::string_view text);

    // A hash may come more than once.
    template <typename Take>
    void for_each_hash(RunShape shape, Take take) const {
        if (shape.of == RunShape::breaks) {
            hash_phrases(shape, take);
        } else if (shape.of == RunShape::any_bytes && shape.count == 1) {
            hash_single_bytes(take);
        } else {
            hash_stretches(shape, take);
        }
    }

private:
    // Places are counted through all texts.
    struct Stretch {
        std::size_t begin;
        std::size_t end;
    };
    struct Break {
        std::size_t place;
        Stretch text;
    };

    // The hash is a polynomial, so that of any run follows from those of two prefixes.
    static constexpr std::uint64_t base = 0x9e3779b97f4a7c15U;
    static constexpr std::size_t longest_run = 100;
    static constexpr auto powers_of_base = [] {
        std::array<std::uint64_t, longest_run + 1> powers{1};
        for (std::size_t i = 1; i < powers.size(); ++i) {
            powers[i] = powers[i - 1] * base;
        }
        return powers;
    }();

    std::uint64_t hash_of(std::size_t start, std::size_t length) const {
        return prefix_hashes_[start + length] - prefix_hashes_[start] * powers_of_base[length];
    }

    template <typename Take>
    void hash_single_bytes(Take take) const {
        for (std::size_t byte = 0; byte < has_byte_.size(); ++byte) {
            if (has_byte_[byte]) {
                take(byte + 1);
            }
        }
    }

    template <typename Take>
    void hash_stretches(RunShape shape, Take take) const {
        for (const auto [begin, end] : stretches_.at(shape.of)) {
            for (std::size_t start = begin; start + shape.count <= end; ++start) {
                take(hash_of(start, shape.count));
            }
        }
    }

    template <typename Take>
    void hash_phrases(RunShape shape, Take take) const {
        for (std::size_t first = 0, last = shape.count - 1; last < breaks_.size(); ++first, ++last) {
            const auto [place, text] = breaks_[first];
            const std::size_t end = breaks_[last].place + 1 + shape.margin;
            if (place >= text.begin + shape.margin && end <= text.end && end - place + shape.margin <= longest_run) {
                take(hash_of(place - shape.margin, end - place + shape.margin));
            }
        }
    }

    void end_stretch(RunShape::Of of, std::size_t& begin, std::size_t end);

    std::vector<std::uint64_t> prefix_hashes_{0};
    std::array<std::vector<Stretch>, RunShape::breaks> stretches_;  // Of each kind of bytes.
    std::vector<Break> breaks_;
    std::array<bool, 256> has_byte_{};
};

}  // namespace shortlink
