// What clings to a short URL that was pasted from a sentence, and is no part of its code. Any thread.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "core/settings/policy.hpp"

namespace shortlink {

// Drops what follows a space or CJK punctuation, and then trailing slashes, punctuation and closing marks.
// Under base62 it drops only what ends a sentence.
std::string_view strip_pasted_tail(std::string_view text, Charset charset = Charset::any);

// Mail and chat programs put these anywhere into a long word. `previous` is the character before, or zero.
bool is_invisible(std::int32_t point, std::int32_t previous, std::string_view following);
std::string without_invisible(std::string_view text);

}  // namespace shortlink
