#include "core/code/letter_case.hpp"

#include <utf8proc.h>

#include <algorithm>
#include <array>
#include <map>

#include "core/code/composition.hpp"
#include "core/text/text.hpp"
#include "core/text/utf8.hpp"

namespace shortlink {
namespace {

// Only Unicode's first two planes have letters with a case.
constexpr std::int32_t end_of_cased_planes = 0x20000;

std::int32_t fold_point(std::int32_t point) {
    // Greek has two small letters for one capital.
    return point == U'ς' ? static_cast<std::int32_t>(U'σ') : utf8proc_tolower(point);
}

std::string point_as_utf8(std::int32_t point) {
    std::array<utf8proc_uint8_t, 4> bytes{};
    return {bytes.begin(), bytes.begin() + utf8proc_encode_char(point, bytes.data())};
}

// From a folded letter to the others that fold to it. There may be several, such as K and the sign for Kelvin.
const std::multimap<std::int32_t, std::int32_t>& other_cases() {
    static const auto table = [] {
        std::multimap<std::int32_t, std::int32_t> others;
        for (std::int32_t point = 0; point < end_of_cased_planes; ++point) {
            if (fold_point(point) != point) {
                others.emplace(fold_point(point), point);
            }
        }
        return others;
    }();
    return table;
}

// Takes one character off the text, with the accents that follow it.
std::string_view take_accented_character(std::string_view& text) {
    const std::string_view whole = text;
    take_code_point(text);
    for (std::string_view rest = text;
         !rest.empty() && utf8proc_get_property(take_code_point(rest))->combining_class != 0;) {
        text = rest;
    }
    return whole.substr(0, whole.size() - text.size());
}

std::vector<std::string> spellings_of_character(std::string_view character) {
    std::vector<std::string> spellings{std::string(character)};
    // Some small letters, such as ǰ, have a capital only as a letter and an accent.
    for (const std::string& form : {std::string(character), decompose(character)}) {
        std::string_view accents = form;
        const auto [first, last] = other_cases().equal_range(take_code_point(accents));
        for (auto other = first; other != last; ++other) {
            std::string spelling = compose(concat(point_as_utf8(other->second), accents));
            if (std::ranges::find(spellings, spelling) == spellings.end() && fold_case(spelling) == character) {
                spellings.push_back(std::move(spelling));
            }
        }
    }
    return spellings;
}

}  // namespace

std::string fold_case(std::string_view code) {
    if (std::ranges::all_of(code, is_ascii) || !is_utf8(code)) {
        return ascii_lower(code);
    }
    std::string folded;
    while (!code.empty()) {
        folded += point_as_utf8(fold_point(take_code_point(code)));
    }
    return compose(folded);
}

std::vector<std::vector<std::string>> spellings_by_character(std::string_view folded) {
    std::vector<std::vector<std::string>> characters;
    while (!folded.empty()) {
        characters.push_back(spellings_of_character(take_accented_character(folded)));
    }
    return characters;
}

}  // namespace shortlink
