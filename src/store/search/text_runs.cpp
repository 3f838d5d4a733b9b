#include "store/search/text_runs.hpp"

#include "core/text/text.hpp"

namespace shortlink {

void TextRuns::add(std::string_view text) {
    const Stretch whole{prefix_hashes_.size() - 1, prefix_hashes_.size() - 1 + text.size()};
    stretches_[RunShape::any_bytes].push_back(whole);
    prefix_hashes_.resize(whole.end + 1);
    std::uint64_t hash = prefix_hashes_[whole.begin];
    std::size_t letters_begin = whole.begin;
    std::size_t word_begin = whole.begin;
    for (std::size_t place = whole.begin; place < whole.end; ++place) {
        const char character = text[place - whole.begin];
        const auto byte = static_cast<unsigned char>(character);
        hash = hash * base + byte + 1;
        prefix_hashes_[place + 1] = hash;
        has_byte_[byte] = true;
        if (byte >= 0x80 || is_letter(character)) {
            continue;
        }
        end_stretch(RunShape::letters, letters_begin, place);
        if (!is_digit(character)) {
            end_stretch(RunShape::letters_and_digits, word_begin, place);
            breaks_.push_back({place, whole});
        }
    }
    end_stretch(RunShape::letters, letters_begin, whole.end);
    end_stretch(RunShape::letters_and_digits, word_begin, whole.end);
}

// The next one begins after the byte at `end`.
void TextRuns::end_stretch(RunShape::Of of, std::size_t& begin, std::size_t end) {
    if (end > begin) {
        stretches_.at(of).push_back({begin, end});
    }
    begin = end + 1;
}

}  // namespace shortlink
