// What a code may be, and its one canonical spelling. Any thread.
#pragma once

#include <string>
#include <string_view>

#include "core/policy.hpp"
#include "core/problem.hpp"

namespace shortlink {

// Drops what sticks to a link that was pasted from a sentence: trailing slashes, spaces and punctuation.
std::string_view strip_pasted_tail(std::string_view text);

// True for the everyday ASCII code that canonical_code() would return unchanged. Does not allocate.
bool is_plain_code(std::string_view text, const Policy& policy);

// The code as it is stored: composed (NFC), and in lower case where the policy ignores case.
Result<std::string> canonical_code(std::string_view text, const Policy& policy);

// Whether the code, or its first segment, is one of the policy's reserved words.
bool is_reserved(std::string_view code, const Policy& policy);

// The canonical form of a code that a user wants for a new link.
Result<std::string> check_alias(std::string_view text, const Policy& policy);

inline constexpr std::size_t longest_namespace = 255;

// Printable ASCII without a slash, which parts the namespace from the code in a cache key.
bool is_namespace(std::string_view text);

}  // namespace shortlink
