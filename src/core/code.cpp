#include "core/code.hpp"

#include <utf8proc.h>

#include <algorithm>
#include <array>
#include <cstdlib>
#include <memory>

#include "core/text.hpp"

namespace shortlink {
namespace {

Problem invalid_code(std::string detail) { return {Error::invalid_code, std::move(detail), "code"}; }

bool is_emoji_part(std::int32_t point) {
    const unsigned kind = utf8proc_get_property(point)->boundclass;
    const bool skin_tone = point >= 0x1f3fb && point <= 0x1f3ff;
    const bool flag_tag = point >= 0xe0020 && point <= 0xe007f;
    return kind == UTF8PROC_BOUNDCLASS_EXTENDED_PICTOGRAPHIC || kind == UTF8PROC_BOUNDCLASS_REGIONAL_INDICATOR ||
           skin_tone || flag_tag;
}

bool is_code_character(std::int32_t point, bool first) {
    if (point < 0x80) {
        const auto c = static_cast<char>(point);
        return is_alphanumeric(c) || contains("-_.~/", {&c, 1});
    }
    const utf8proc_category_t category = utf8proc_category(point);
    const bool letter = category >= UTF8PROC_CATEGORY_LU && category <= UTF8PROC_CATEGORY_LO;
    const bool digit = category == UTF8PROC_CATEGORY_ND || category == UTF8PROC_CATEGORY_NL;
    const bool mark = category >= UTF8PROC_CATEGORY_MN && category <= UTF8PROC_CATEGORY_ME;
    // Emoji sequences and the Persian and Indic scripts need the two joiners.
    const bool joiner = point == 0x200c || point == 0x200d;
    return letter || digit || is_emoji_part(point) || (!first && (mark || joiner));
}

std::string compose(std::string_view utf8) {
    if (std::all_of(utf8.begin(), utf8.end(), is_ascii)) {
        return std::string(utf8);
    }
    utf8proc_uint8_t* bytes = nullptr;
    const utf8proc_ssize_t size =
        utf8proc_map(reinterpret_cast<const utf8proc_uint8_t*>(utf8.data()), static_cast<utf8proc_ssize_t>(utf8.size()),
                     &bytes, static_cast<utf8proc_option_t>(UTF8PROC_STABLE | UTF8PROC_COMPOSE));
    const std::unique_ptr<utf8proc_uint8_t, decltype(&std::free)> owner(bytes, std::free);
    if (size < 0) {
        throw std::bad_alloc();
    }
    return {bytes, bytes + size};
}

Refusal check_characters(std::string_view code, const Policy& policy) {
    for (std::string_view rest = code; !rest.empty();) {
        const std::string_view before = rest;
        const std::int32_t point = take_code_point(rest);
        const std::string_view character = before.substr(0, before.size() - rest.size());
        if (policy.base62_only && !is_alphanumeric(character.front())) {
            return invalid_code(concat("a code holds only a-z, A-Z and 0-9 here, not ", quote(character)));
        }
        if (!is_code_character(point, before.size() == code.size())) {
            return invalid_code(
                concat("a code holds letters, digits, emoji, -_.~ and inner /, not ", quote(character)));
        }
    }
    return {};
}

Refusal check_shape(std::string_view code) {
    for (const std::string_view segment : split(code, '/')) {
        if (segment.empty() || segment == "." || segment == "..") {
            return invalid_code(R"(a code cannot start or end with "/", or have an empty, "." or ".." segment)");
        }
    }
    if (code.ends_with('.')) {
        return invalid_code(R"(a code cannot end with ".", which is dropped from pasted links)");
    }
    return {};
}

}  // namespace

std::string_view strip_pasted_tail(std::string_view text) {
    static constexpr std::array<std::string_view, 20> tails{"/",  " ",  ".",  ",",  ";",      ":",     "!",
                                                            "?",  ")",  "。", "．", "，",     "、",    "；",
                                                            "：", "！", "？", "）", "\u3000", "\u00a0"};
    while (!text.empty() && !is_alphanumeric(text.back())) {
        const auto* tail = std::find_if(tails.begin(), tails.end(), [&](auto t) { return text.ends_with(t); });
        if (tail == tails.end()) {
            break;
        }
        text.remove_suffix(tail->size());
    }
    return text;
}

bool is_plain_code(std::string_view text, const Policy& policy) {
    // By table, since the processor cannot predict a branch on the characters of a random code.
    enum Kind : unsigned { plain = 0, capital = 1, mark = 2, other = 4 };
    static constexpr auto kinds = [] {
        std::array<std::uint8_t, 256> table{};
        for (std::size_t byte = 0; byte < table.size(); ++byte) {
            const auto c = static_cast<char>(byte);
            table[byte] =
                is_alphanumeric(c) ? (to_lower(c) == c ? plain : capital) : (c == '-' || c == '_' ? mark : other);
        }
        return table;
    }();
    unsigned seen = 0;
    for (const char c : text) {
        seen |= kinds[static_cast<unsigned char>(c)];
    }
    const unsigned refused = other | (policy.ignore_case ? capital : plain) | (policy.base62_only ? mark : plain);
    return !text.empty() && text.size() <= policy.code_max_length && (seen & refused) == 0;
}

Result<std::string> canonical_code(std::string_view text, const Policy& policy) {
    const auto too_long = [&] {
        return invalid_code(concat("a code has at most ", policy.code_max_length, " characters"));
    };
    if (text.empty()) {
        return invalid_code("the code is empty");
    }
    // No character decomposes into more bytes than this.
    if (text.size() > policy.code_max_length * 12) {
        return too_long();
    }
    if (!is_utf8(text)) {
        return invalid_code("the code is not UTF-8");
    }
    std::string code = compose(text);
    if (policy.ignore_case) {
        code = compose(unicode_lower(code));
    }
    if (count_characters(code) > policy.code_max_length) {
        return too_long();
    }
    if (Refusal refusal = check_characters(code, policy)) {
        return *refusal;
    }
    if (Refusal refusal = check_shape(code)) {
        return *refusal;
    }
    return code;
}

bool is_reserved(std::string_view code, const Policy& policy) {
    const std::string_view first = code.substr(0, code.find('/'));
    return std::any_of(policy.reserved.begin(), policy.reserved.end(), [&](const std::string& word) {
        return policy.ignore_case ? equals_ignoring_case(word, first) || equals_ignoring_case(word, code)
                                  : word == first || word == code;
    });
}

Result<std::string> check_alias(std::string_view text, const Policy& policy) {
    Result<std::string> code = canonical_code(text, policy);
    if (code && is_reserved(*code, policy)) {
        return invalid_code(concat(quote(*code), " is reserved for another page of this site"));
    }
    return code;
}

bool is_namespace(std::string_view text) {
    return !text.empty() && text.size() <= longest_namespace &&
           std::all_of(text.begin(), text.end(), [](char c) { return c > ' ' && c < 0x7f && c != '/'; });
}

}  // namespace shortlink
