#include "core/code/code.hpp"

#include <utf8proc.h>

#include <algorithm>
#include <array>
#include <utility>

#include "core/code/composition.hpp"
#include "core/code/pasted_code.hpp"
#include "core/code/path_code.hpp"
#include "core/settings/surroundings.hpp"
#include "core/text/escapes.hpp"
#include "core/text/text.hpp"
#include "core/text/utf8.hpp"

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

// `previous` is zero for the first.
bool is_code_character(std::int32_t point, std::int32_t previous, std::string_view following) {
    if (point < 0x80) {
        const auto c = static_cast<char>(point);
        return is_alphanumeric(c) || contains("-_.~/", {&c, 1});
    }
    const utf8proc_category_t category = utf8proc_category(point);
    const bool letter = category >= UTF8PROC_CATEGORY_LU && category <= UTF8PROC_CATEGORY_LO;
    const bool digit = category == UTF8PROC_CATEGORY_ND || category == UTF8PROC_CATEGORY_NL;
    const bool mark = category >= UTF8PROC_CATEGORY_MN && category <= UTF8PROC_CATEGORY_ME;
    const bool joiner = category == UTF8PROC_CATEGORY_CF && !is_invisible(point, previous, following);
    return letter || digit || is_emoji_part(point) || joiner || (previous != 0 && mark);
}

Refusal check_characters(std::string_view code, Charset charset) {
    std::int32_t previous = 0;
    for (std::string_view rest = code; !rest.empty();) {
        const std::string_view before = rest;
        const std::int32_t point = take_code_point(rest);
        const std::string_view character = before.substr(0, before.size() - rest.size());
        if (charset == Charset::base62 && !is_alphanumeric(character.front())) {
            return invalid_code(concat("a code holds only a-z, A-Z and 0-9 here, not ", quote(character)))
                .because("only_base62", {{"character", character}});
        }
        if (!is_code_character(point, std::exchange(previous, point), rest)) {
            return invalid_code(concat("a code holds letters, digits, emoji, -_.~ and inner /, not ", quote(character)))
                .because("bad_character", {{"character", character}});
        }
    }
    return {};
}

Refusal check_shape(std::string_view code) {
    for (const std::string_view segment : split(code, '/')) {
        if (segment.empty() || segment == "." || segment == "..") {
            return invalid_code(R"(a code cannot start or end with "/", or have an empty, "." or ".." segment)")
                .because("bad_segment");
        }
    }
    if (code.ends_with('.')) {
        return invalid_code(R"(a code cannot end with ".", which is dropped from pasted links)").because("final_dot");
    }
    return {};
}

struct CodeRules {
    std::size_t longest;
    Charset charset;
    bool lower_case;
};

Result<std::string> read_code(std::string_view text, CodeRules rules) {
    if (text.empty()) {
        return invalid_code("the code is empty").because("required");
    }
    // No character decomposes into more bytes than this.
    if (text.size() > rules.longest * 12) {
        return code_too_long(rules.longest);
    }
    if (!is_utf8(text)) {
        return invalid_code("the code is not UTF-8").because("not_text");
    }
    std::string code = compose(text);
    if (rules.lower_case) {
        code = compose(unicode_lower(code));
    }
    if (count_characters(code) > rules.longest) {
        return code_too_long(rules.longest);
    }
    if (Refusal refusal = check_characters(code, rules.charset)) {
        return *refusal;
    }
    if (Refusal refusal = check_shape(code)) {
        return *refusal;
    }
    return code;
}

Result<std::string> canonical_path_code(std::string_view text, const Policy& policy) {
    Result<std::string> code = read_path_code(text);
    if (code.ok() && policy.ignore_case) {
        code = read_path_code(unicode_lower(*code));
    }
    const bool is_limited = policy.code_max_length < longest_code;
    if (code.ok() && is_limited && count_characters(*code) > policy.code_max_length) {
        return code_too_long(policy.code_max_length);
    }
    return code;
}

}  // namespace

[[gnu::hot]] bool is_plain_code(std::string_view text, const Policy& policy) {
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
    const unsigned refused =
        other | (policy.ignore_case ? capital : plain) | (policy.charset == Charset::base62 ? mark : plain);
    return !text.empty() && text.size() <= policy.code_max_length && (seen & refused) == 0;
}

Result<std::string> canonical_code(std::string_view text, const Policy& policy) {
    if (policy.charset == Charset::path) {
        return canonical_path_code(text, policy);
    }
    Result<std::string> code = read_code(text, {policy.code_max_length, policy.charset, policy.ignore_case});
    if (!code.ok() && policy.charset == Charset::any && canonical_path_code(text, policy).ok()) {
        Problem problem = code.problem();
        problem.detail += R"(; "shortlink_code_charset path" would allow this code)";
        return problem;
    }
    return code;
}

Result<std::string> code_to_look_up(std::string_view text, Charset charset) {
    return charset == Charset::path ? read_path_code(text) : read_code(text, {longest_code, charset, false});
}

std::string_view code_from_file(std::string_view code, const Policy& policy) {
    const bool has_final_slash = code.size() > 1 && code.ends_with('/') && policy.charset != Charset::path;
    return code.substr(0, code.size() - (has_final_slash ? 1 : 0));
}

Problem code_too_long(std::size_t limit) {
    return invalid_code(concat("a code has at most ", limit, " characters")).because("too_long", {{"limit", limit}});
}

bool is_reserved(std::string_view code, const Policy& policy) {
    const std::string_view first = code.substr(0, code.find_first_of("/?"));
    return std::any_of(policy.reserved.begin(), policy.reserved.end(), [&](const std::string& word) {
        return policy.ignore_case ? equals_ignoring_case(word, first) || equals_ignoring_case(word, code)
                                  : word == first || word == code;
    });
}

Result<std::string> check_alias(std::string_view text, const Policy& policy) {
    Result<std::string> code = canonical_code(text, policy);
    if (code.ok() && is_reserved(*code, policy)) {
        return invalid_code(concat(quote(*code), " is reserved for another page of this site")).because("reserved");
    }
    return code;
}

Refusal check_not_shadowed(std::string_view code, std::string_view base_url, const Policy& policy) {
    const std::optional<std::string> location =
        policy.surroundings != nullptr ? policy.surroundings->location_shadowing(base_url, code) : std::nullopt;
    if (!location) {
        return {};
    }
    return invalid_code(concat(quote(code), " would never be reached, since its address is reserved for the location ",
                               quote(*location)))
        .because("shadowed", {{"location", *location}});
}

bool is_namespace(std::string_view text) {
    return !text.empty() && text.size() <= longest_namespace &&
           std::all_of(text.begin(), text.end(), [](char c) { return c > ' ' && c < 0x7f && c != '/'; });
}

}  // namespace shortlink
