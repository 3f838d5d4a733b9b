// Text as Unicode characters. Any thread.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>

namespace shortlink {

// Takes the first code point off `text`, which must not be empty. Negative for a byte that is not UTF-8.
std::int32_t take_code_point(std::string_view& text);
bool is_utf8(std::string_view text);
std::size_t count_characters(std::string_view utf8);
// The longest start of `utf8` that has at most `bytes` bytes and ends between characters.
std::string_view truncate_utf8(std::string_view utf8, std::size_t bytes);
std::string unicode_lower(std::string_view utf8);

// Drops Unicode white space and the invisible characters that come along with pasted text.
std::string_view trim(std::string_view text);

}  // namespace shortlink
