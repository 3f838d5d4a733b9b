// What a code may be, and its one canonical spelling. Any thread.
#pragma once

#include <string>
#include <string_view>

#include "core/base/problem.hpp"
#include "core/settings/policy.hpp"

namespace shortlink {

// True for the everyday ASCII code that canonical_code() would return unchanged. Does not allocate.
bool is_plain_code(std::string_view text, const Policy& policy);

// A new link's code as it is stored: composed (NFC), and in lower case where the policy ignores case.
Result<std::string> canonical_code(std::string_view text, const Policy& policy);

// The composed code in the case in which it was written. It may be of any length that a location can allow, since a
// link may be older than its location's rules. The charset `path` takes the codes of the others too.
Result<std::string> code_to_look_up(std::string_view text, Charset charset = Charset::path);

// A file may have a code with a final slash, which only the charset `path` tells from the code without it.
std::string_view code_from_file(std::string_view code, const Policy& policy);

Problem code_too_long(std::size_t limit);

// Whether the code, or its first segment, is one of the policy's reserved words.
bool is_reserved(std::string_view code, const Policy& policy);

// The canonical form of a code that a user wants for a new link.
Result<std::string> check_alias(std::string_view text, const Policy& policy);

// Refuses a canonical code whose short URL another location of nginx would answer.
Refusal check_not_shadowed(std::string_view code, std::string_view base_url, const Policy& policy);

inline constexpr std::size_t longest_namespace = 255;

// Printable ASCII without a slash, which parts the namespace from the code in a cache key.
bool is_namespace(std::string_view text);

}  // namespace shortlink
