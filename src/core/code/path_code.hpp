// Codes under the charset `path`. Any thread.
//
// Such a code is a path as nginx decodes it, without its first slash. It may end in `?query`, which stays escaped, or
// be a prefix, which ends in `/*`. The root is `/`, the root with a query `?query`, and the prefix of all paths `*`.
#pragma once

#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "core/base/problem.hpp"

namespace shortlink {

inline constexpr std::size_t longest_path_code = 1020;  // In bytes.
inline constexpr std::size_t deepest_prefix = 32;       // In segments, which bounds the work for one request.
inline constexpr std::string_view root_code = "/";

// The code as it is stored: without a first slash, composed (NFC), and with its query spelt in one way.
Result<std::string> read_path_code(std::string_view text);

bool is_prefix_code(std::string_view code);

// Writes the one spelling of a query: escaped as browsers do, with escapes in upper case. Empty if it does not fit.
std::optional<std::size_t> spell_query(std::string_view query, std::span<char> out);

// What follows the base URL in the short URL of a code of any charset.
std::string code_in_url(std::string_view code);

// What nginx makes of a URL's path, without the first slash: it is decoded, and has no empty, "." or ".." segment.
std::string served_path(std::string_view path);

// The code that stands for a URL's path and query. It has yet to be checked.
Result<std::string> code_of_address(std::string_view path_and_query);

}  // namespace shortlink
