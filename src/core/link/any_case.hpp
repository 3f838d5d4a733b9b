// The keys with which a link is looked for where case is ignored. Any thread.
//
// A code reaches the link that has exactly that code. Failing that, it reaches the one link that has another spelling
// of it. Where several have, it reaches none.
#pragma once

#include <string>
#include <string_view>

#include "core/code/letter_case.hpp"
#include "core/link/link.hpp"

namespace shortlink {

// The same for all spellings of a link_key()'s code.
inline std::string folded_key(std::string_view key) { return link_key(space_of(key), fold_case(code_of(key))); }

// No namespace is empty, so no link_key() starts with this.
inline constexpr std::string_view any_case_mark = "/";

// Asks for the link that the key reaches where case is ignored. The caches keep a code's only link under the
// any_case_key() of its folded_key(), with the hash of the folded_key() itself.
inline std::string any_case_key(std::string_view key) { return std::string(any_case_mark).append(key); }
inline bool is_any_case_key(std::string_view key) { return key.starts_with(any_case_mark); }
inline std::string_view without_any_case_mark(std::string_view key) {
    return is_any_case_key(key) ? key.substr(any_case_mark.size()) : key;
}

}  // namespace shortlink
