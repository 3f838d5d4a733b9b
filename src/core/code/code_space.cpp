#include "core/code/code_space.hpp"

#include <murmurhash.h>

#include <array>

#include "core/base/crypto.hpp"
#include "core/text/bytes.hpp"

namespace shortlink {
namespace {

constexpr std::uint64_t most_counted_codes = std::uint64_t{1} << 62U;
constexpr std::string_view readable_alphabet = "23456789abcdefghijkmnpqrstuvwxyzABCDEFGHJKLMNPQRSTUVWXYZ";

// Few enough that all come up equally often from 64 bits.
constexpr std::size_t digits_per_hash_word = 8;

std::string_view alphabet_of(const Policy& policy) {
    const std::string_view whole = policy.alphabet == Alphabet::readable ? readable_alphabet : base62_alphabet;
    return policy.ignore_case ? whole.substr(0, whole.find('A')) : whole;
}

}  // namespace

CodeSpace::CodeSpace(std::size_t length, const Policy& policy) : length_(length), alphabet_(alphabet_of(policy)) {}

CodeSpace CodeSpace::for_snowflakes(const Policy& policy) {
    const std::size_t with_capitals = policy.alphabet == Alphabet::readable ? 12 : 11;
    return {policy.ignore_case ? 13 : with_capitals, policy};
}

bool CodeSpace::ignores_case() const { return alphabet_.back() == 'z'; }

std::uint64_t CodeSpace::size() const {
    std::uint64_t size = 1;
    for (std::size_t i = 0; i < length_; ++i) {
        if (size > most_counted_codes / base()) {
            return most_counted_codes;
        }
        size *= base();
    }
    return size;
}

std::string CodeSpace::random() const { return random_text(length_, alphabet_); }

std::string CodeSpace::spell(std::uint64_t number) const {
    std::string code(length_, '0');
    for (auto digit = code.rbegin(); digit != code.rend(); ++digit, number /= base()) {
        *digit = alphabet_[number % base()];
    }
    return code;
}

std::string CodeSpace::nth(std::uint64_t place) const {
    std::string code = spell(place);
    code.front() = alphabet_[(alphabet_.find(code.front()) + alphabet_.find('a')) % base()];
    return code;
}

std::string CodeSpace::hashed(std::string_view owner, std::string_view url, std::uint32_t salt) const {
    const CodeSpace piece(digits_per_hash_word, alphabet_);
    std::string code;
    while (code.size() < length_) {
        const std::string input = ByteWriter().text(owner).text(url).raw(code).take();
        std::array<std::uint64_t, 2> words{};
        lmmh_x64_128(input.data(), static_cast<unsigned>(input.size()), salt, words.data());
        code += piece.spell(words[0]) + piece.spell(words[1]);
    }
    return code.substr(0, length_);
}

}  // namespace shortlink
