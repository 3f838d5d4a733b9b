#include "transfer/workbook/cell_text.hpp"

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>

#include "core/base/time.hpp"
#include "core/text/escapes.hpp"
#include "core/text/text.hpp"

namespace shortlink {
namespace {

constexpr std::size_t letters_in_alphabet = 26;
constexpr std::size_t most_padded_digits = 64;
constexpr std::int64_t seconds_in_day = 86400;
// The numbers of 1970-01-01, in the two ways in which workbooks count days.
constexpr double epoch_from_1900 = 25569;
constexpr double epoch_from_1904 = 24107;
constexpr double last_day = 2'950'000;

// Drops what is shown as it stands, and what is in brackets, such as a colour or a locale.
std::string format_letters(std::string_view code) {
    std::string letters;
    for (std::size_t i = 0; i < code.size() && code[i] != ';'; ++i) {
        if (code[i] == '"' || code[i] == '[') {
            i = std::min(code.find(code[i] == '"' ? '"' : ']', i + 1), code.size());
        } else if (contains("\\_*", code.substr(i, 1))) {
            ++i;
        } else {
            letters += to_lower(code[i]);
        }
    }
    return letters;
}

std::string in_plain_notation(double number) {
    std::array<char, 400> text{};
    char* end = std::to_chars(text.begin(), text.end(), number, std::chars_format::scientific, 14).ptr;
    std::from_chars(text.begin(), end, number);
    return {text.begin(), std::to_chars(text.begin(), text.end(), number, std::chars_format::fixed).ptr};
}

}  // namespace

NumberFormat read_number_format(std::int64_t id, std::string_view code) {
    using enum NumberFormat::Kind;
    const auto is_within = [&](std::int64_t first, std::int64_t last) {
        return code.empty() && id >= first && id <= last;
    };
    const std::string letters = format_letters(code);
    const auto has_any = [&](const char* wanted) { return letters.find_first_of(wanted) != std::string::npos; };
    if (is_within(18, 21) || is_within(32, 33) || is_within(45, 47) || (has_any("hs") && !has_any("yd"))) {
        return {time_of_day};
    }
    // From 27 on, these are East Asian dates.
    if (is_within(14, 22) || is_within(27, 36) || is_within(50, 58) || has_any("ydm")) {
        return {date};
    }
    const bool is_all_zeros = letters.find_first_not_of("0- ") == std::string::npos;
    const auto zeros = static_cast<std::size_t>(std::ranges::count(letters, '0'));
    return {plain, is_all_zeros ? std::min(zeros, most_padded_digits) : 0};
}

std::string number_as_text(std::string_view value, NumberFormat format, bool counts_from_1904) {
    double number = 0;
    const auto [end, fault] = std::from_chars(value.data(), value.data() + value.size(), number);
    if (fault != std::errc() || end != value.data() + value.size() || !std::isfinite(number)) {
        return std::string(value);
    }
    if (format.kind != NumberFormat::Kind::plain && number >= 0 && number < last_day) {
        const double days = number - (counts_from_1904 ? epoch_from_1904 : epoch_from_1900);
        const std::int64_t seconds = std::llround(days * seconds_in_day);
        if (format.kind == NumberFormat::Kind::time_of_day && number < 1) {
            return format_time(from_unix(seconds), "%T");
        }
        return format_time(from_unix(seconds), seconds % seconds_in_day == 0 ? "%F" : "%F %T");
    }
    std::string text = std::ranges::all_of(value, is_digit) ? std::string(value) : in_plain_notation(number);
    if (text.size() < format.digits && std::ranges::all_of(text, is_digit)) {
        text.insert(0, format.digits - text.size(), '0');
    }
    return text;
}

std::string unescape_cell_text(std::string text) {
    constexpr std::string_view sample = "_x000D_";
    if (!contains(text, "_x00")) {
        return text;
    }
    std::string plain;
    for (std::string_view rest = text; !rest.empty();) {
        const bool has_shape = rest.starts_with("_x00") && rest.size() >= sample.size() && rest[6] == '_';
        const std::optional<std::string> byte = has_shape ? from_hex(ascii_lower(rest.substr(4, 2))) : std::nullopt;
        const bool is_escape = byte && is_ascii(byte->front()) && byte->front() != '\0';
        plain += is_escape ? byte->front() : rest.front();
        rest.remove_prefix(is_escape ? sample.size() : 1);
    }
    return plain;
}

std::string escape_cell_text(std::string_view text) {
    std::string escaped;
    for (std::size_t i = 0; i < text.size(); ++i) {
        const std::string_view next = text.substr(i, 3);
        if (is_control(text[i]) || next == "_x0") {
            escaped += concat("_x00", to_hex(text.substr(i, 1)), "_");
        } else if (next == "\xef\xbf\xbe" || next == "\xef\xbf\xbf") {
            // XML cannot hold these two characters.
            escaped += '?';
            i += 2;
        } else {
            escaped += text[i];
        }
    }
    return escape_html(escaped);
}

std::string cell_name(std::size_t column, std::int64_t row) {
    std::string letters;
    for (std::size_t left = column + 1; left > 0; left = (left - 1) / letters_in_alphabet) {
        letters.insert(0, 1, static_cast<char>('A' + (left - 1) % letters_in_alphabet));
    }
    return concat(letters, row);
}

std::optional<std::size_t> column_of_cell(std::string_view name) {
    std::size_t number = 0;
    std::size_t letters = 0;
    for (; letters < name.size() && is_letter(name[letters]); ++letters) {
        number = number * letters_in_alphabet + static_cast<std::size_t>(to_lower(name[letters]) - 'a') + 1;
    }
    return letters >= 1 && letters <= 3 ? std::optional(number - 1) : std::nullopt;
}

}  // namespace shortlink
