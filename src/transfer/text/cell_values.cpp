#include "transfer/text/cell_values.hpp"

#include <algorithm>
#include <charconv>
#include <cmath>

#include "core/code/path_code.hpp"
#include "core/link/url.hpp"
#include "core/text/escapes.hpp"
#include "core/text/text.hpp"
#include "core/text/utf8.hpp"

namespace shortlink {
namespace {

bool is_spelt_as(std::string_view text, std::initializer_list<std::string_view> words) {
    return std::any_of(words.begin(), words.end(), [&](auto word) { return equals_ignoring_case(text, word); });
}

// Full-width digits become ASCII, and the spaces and apostrophes that group digits become `_`.
std::string in_plain_digits(std::string_view text) {
    std::string plain;
    while (!text.empty()) {
        std::int32_t point = take_code_point(text);
        if (point >= 0xff01 && point <= 0xff5e) {
            point -= 0xfee0;
        }
        const bool groups =
            point == ' ' || point == '\'' || point == 0xa0 || point == 0x2009 || point == 0x2019 || point == 0x202f;
        plain += groups ? '_' : point > 0 && point < 0x80 ? static_cast<char>(point) : '?';
    }
    return plain;
}

// `1234`, `1,234`, or India's `12,34,567`.
std::optional<std::int64_t> read_grouped_digits(std::string_view text) {
    const auto* mark = std::find_if_not(text.begin(), text.end(), is_digit);
    if (mark == text.end()) {
        return parse_integer(text);
    }
    const std::vector<std::string_view> groups = split(text, *mark);
    if (!contains(",._", {mark, 1}) || groups[0].empty() || groups[0].size() > 3 || groups[0].starts_with('0') ||
        groups.back().size() != 3) {
        return std::nullopt;
    }
    std::string digits(groups[0]);
    for (std::size_t i = 1; i < groups.size(); ++i) {
        if (groups[i].size() != 3 && (groups[i].size() != 2 || *mark != ',')) {
            return std::nullopt;
        }
        digits += groups[i];
    }
    return parse_integer(digits);
}

std::optional<std::int64_t> read_exponent_form(std::string text) {
    std::replace(text.begin(), text.end(), ',', '.');
    double number = -1;
    const char* end = text.data() + text.size();
    if (std::from_chars(text.data(), end, number).ptr != end || number < 0 || number > 9e15 ||
        number != std::floor(number)) {
        return std::nullopt;
    }
    return static_cast<std::int64_t>(number);
}

}  // namespace

bool is_missing_value(std::string_view text) {
    return is_spelt_as(text, {"", "null", "\\n", "n/a", "na", "nan", "none", "never", "-", "–", "—", "无", "永久",
                              "0000-00-00", "0000-00-00 00:00:00"});
}

bool is_spreadsheet_error(std::string_view text) {
    if (!text.starts_with('#')) {
        return text.starts_with("Err:") && parse_integer(text.substr(4));
    }
    const bool is_shouted = (text.ends_with('!') || text.ends_with('?')) && !contains(text, " ") &&
                            std::ranges::none_of(text, [](char c) { return c >= 'a' && c <= 'z'; });
    return is_shouted || (text.size() > 1 && text.find_first_not_of('#') == std::string_view::npos) ||
           is_spelt_as(text, {"#N/A", "#NV", "#N/D", "#N/B", "#Н/Д", "#GETTING_DATA"});
}

bool is_rounded_number(std::string_view text) {
    const std::size_t mark = text.find("E+");
    return mark != std::string_view::npos && mark > 0 && text.find_first_not_of("0123456789.,") == mark &&
           parse_integer(text.substr(mark + 2));
}

std::optional<std::int64_t> read_count(std::string_view text) {
    const std::string plain = in_plain_digits(trim(text));
    if (plain.find_first_of("eE") != std::string::npos) {
        return read_exponent_form(plain);
    }
    if (const std::optional<std::int64_t> count = read_grouped_digits(plain)) {
        return count;
    }
    const std::size_t point = plain.find_last_not_of('0');
    const bool has_zero_fraction =
        point != std::string::npos && (plain[point] == '.' || plain[point] == ',') && plain.find(plain[point]) == point;
    return has_zero_fraction ? read_grouped_digits(std::string_view(plain).substr(0, point)) : std::nullopt;
}

std::optional<bool> read_switch(std::string_view text) {
    if (is_spelt_as(text, {"true", "yes", "y", "t", "on", "1", "enabled", "active", "是", "启用", "wahr", "ja", "vrai",
                           "oui", "verdadero", "sí"})) {
        return true;
    }
    return is_spelt_as(text, {"false", "no", "n", "f", "off", "0", "disabled", "inactive", "否", "禁用", "falsch",
                              "nein", "faux", "non", "falso"})
               ? std::optional(false)
               : std::nullopt;
}

std::vector<std::string> read_list(std::string_view text, std::string_view marks) {
    const auto* mark = std::find_first_of(marks.begin(), marks.end(), text.begin(), text.end());
    std::vector<std::string> items;
    for (const std::string_view item : split(text, mark == marks.end() ? marks.front() : *mark)) {
        if (!trim(item).empty()) {
            items.emplace_back(trim(item));
        }
    }
    return items;
}

Result<ShortLink> read_short_link(std::string_view text) {
    if (text.starts_with('^') || contains(text, "(.*)") || contains(text, "(.+)")) {
        return Problem{Error::invalid_code,
                       concat(quote(text), " is a regular expression, which no code can stand for")};
    }
    if (text.find('#') < text.size() - 1) {
        return Problem{Error::invalid_code, concat(quote(text), " has a fragment, which browsers never send")};
    }
    std::string host;
    if (const std::optional<UrlParts> parts = split_url(text); parts && is_scheme(parts->scheme)) {
        host = concat(parts->user, parts->host, parts->port);
        text = parts->rest;
    } else if (const std::string_view first = text.substr(0, text.find_first_of("/?#"));
               contains(first, ".") && text.substr(first.size()).starts_with('/')) {
        // Without a scheme, "s.example/a" has a host, but "v1.2" and "a/b" are codes.
        host = first;
        text.remove_prefix(first.size());
    }
    Result<std::string> code = code_of_address(text.substr(0, text.find('#')));
    return code.ok() ? Result<ShortLink>(ShortLink{ascii_lower(host), std::move(*code)}) : code.problem();
}

}  // namespace shortlink
