// Makes any bytes into text that is safe to store and to show. Any thread.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>

namespace shortlink {

// Puts U+FFFD in the place of each byte that is not UTF-8, and of each character for which `is_unfit` is true.
std::string replace_characters(std::string_view bytes, bool (*is_unfit)(std::int32_t code_point));

// The same, where the unfit characters are the control characters.
std::string clean_text(std::string_view bytes);

}  // namespace shortlink
