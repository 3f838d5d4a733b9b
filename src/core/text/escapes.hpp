// Writing any bytes so that they are safe in a message, a URL or a page. Any thread.
#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace shortlink {

// A user's value as it appears in a message: in quotes, shortened, and with no control bytes.
std::string quote(std::string_view text);

// Escapes all but letters, digits, `-_.~` and the characters in `keep`.
std::string percent_encode(std::string_view text, std::string_view keep = {});
void append_percent_escape(std::string& out, char byte);
// A `%` that starts no escape stays as it is.
std::string percent_decode(std::string_view text);

void append_hex(std::string& out, std::string_view bytes);
std::string to_hex(std::string_view bytes);
std::optional<std::string> from_hex(std::string_view hex);
std::string to_base64(std::string_view bytes);
std::string escape_html(std::string_view text);

}  // namespace shortlink
