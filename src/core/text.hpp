// Operations on ASCII and UTF-8 text. Any thread.
#pragma once

#include <concepts>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace shortlink {

constexpr bool is_digit(char c) { return c >= '0' && c <= '9'; }
constexpr char to_lower(char c) { return c >= 'A' && c <= 'Z' ? static_cast<char>(c + ('a' - 'A')) : c; }
constexpr bool is_letter(char c) { return to_lower(c) >= 'a' && to_lower(c) <= 'z'; }
constexpr bool is_alphanumeric(char c) { return is_digit(c) || is_letter(c); }
constexpr bool is_ascii(char c) { return static_cast<unsigned char>(c) < 0x80; }
constexpr bool is_control(char c) { return static_cast<unsigned char>(c) < 0x20 || c == 0x7f; }

inline void append(std::string& out, std::string_view part) { out += part; }
inline void append(std::string& out, char part) { out += part; }
inline void append(std::string& out, std::integral auto number) { out += std::to_string(number); }

// Strings, characters and integers, one after the other.
template <typename... Parts>
std::string concat(const Parts&... parts) {
    std::string out;
    (append(out, parts), ...);
    return out;
}

// A user's value as it appears in a message: in quotes, shortened, and with no control bytes.
std::string quote(std::string_view text);

std::string ascii_lower(std::string_view text);
bool equals_ignoring_case(std::string_view a, std::string_view b);
bool contains(std::string_view text, std::string_view part);

// ASCII controls, and in UTF-8 the C1 controls too.
bool has_control(std::string_view text);

// Drops Unicode white space and the invisible characters that come along with pasted text.
std::string_view trim(std::string_view text);

std::vector<std::string_view> split(std::string_view text, char separator);
std::string join(const std::vector<std::string>& parts, std::string_view separator);

// The whole text as a decimal integer.
std::optional<std::int64_t> parse_integer(std::string_view text);

// Takes the first code point off `text`, which must not be empty. Negative for a byte that is not UTF-8.
std::int32_t take_code_point(std::string_view& text);
bool is_utf8(std::string_view text);
std::size_t count_characters(std::string_view utf8);
// The longest start of `utf8` that has at most `bytes` bytes and ends between characters.
std::string_view truncate_utf8(std::string_view utf8, std::size_t bytes);
std::string unicode_lower(std::string_view utf8);

// Escapes all but letters, digits, `-_.~` and the characters in `keep`.
std::string percent_encode(std::string_view text, std::string_view keep = {});
void append_percent_escape(std::string& out, char byte);
// A `%` that starts no escape stays as it is.
std::string percent_decode(std::string_view text);

void append_hex(std::string& out, std::string_view bytes);
std::string to_hex(std::string_view bytes);
std::optional<std::string> from_hex(std::string_view hex);
std::string escape_html(std::string_view text);

}  // namespace shortlink
