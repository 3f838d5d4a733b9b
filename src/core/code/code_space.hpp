// The spelling of generated codes. Any thread.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "core/settings/policy.hpp"

namespace shortlink {

// All codes of one length: in the policy's alphabet, without its capitals where case is ignored.
class CodeSpace {
public:
    CodeSpace(std::size_t length, const Policy& policy);

    // Of the length that holds any 64 bits.
    static CodeSpace for_snowflakes(const Policy& policy);

    std::size_t length() const { return length_; }
    std::size_t base() const { return alphabet_.size(); }
    bool ignores_case() const;
    // How many codes there are, or 2^62 if that is less.
    std::uint64_t size() const;

    std::string random() const;
    // The number's digits, with zeros in front.
    std::string spell(std::uint64_t number) const;
    // The code at that place of a sequence. It starts at `a000000`, which no spreadsheet takes for a number.
    std::string nth(std::uint64_t place) const;
    // MurmurHash3. Users count on the same code from the same link, so this must never change.
    std::string hashed(std::string_view owner, std::string_view url, std::uint32_t salt) const;

private:
    CodeSpace(std::size_t length, std::string_view alphabet) : length_(length), alphabet_(alphabet) {}

    std::size_t length_;
    std::string_view alphabet_;
};

}  // namespace shortlink
