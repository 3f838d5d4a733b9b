// Finds the credentials that YOURLS's and Shlink's clients put into a query, in any text that may hold a URL, so
// that they can be kept out of logs. Any thread.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace shortlink {

inline constexpr std::string_view secret_mask = "***";

// The values of `signature`, `password` and `apiKey`, as views into `text`. A name may be percent-encoded and in any
// case, and its URL may itself be the escaped value of a parameter. Allocates only if it finds one.
std::vector<std::string_view> find_query_secrets(std::string_view text);

// The text with a mask in place of each of those values. Nothing if it holds none.
std::optional<std::string> mask_query_secrets(std::string_view text);

// Whether one of those names stands anywhere in the text, whatever its format.
bool names_a_secret(std::string_view text);

// False only where the text holds none. Quick enough for every request, since it looks only at the equals signs.
bool may_hold_secret(std::string_view text);

}  // namespace shortlink
