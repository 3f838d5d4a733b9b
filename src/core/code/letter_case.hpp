// The spellings of a code that differ only in case. Any thread.
#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace shortlink {

// The same text for all spellings of a composed code.
std::string fold_case(std::string_view code);

// For each character of a folded code, with its accents, all the ways to write it. One of each makes a spelling.
std::vector<std::vector<std::string>> spellings_by_character(std::string_view folded);

}  // namespace shortlink
