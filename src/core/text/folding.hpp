// The form in which text is searched. Any thread.
#pragma once

#include <string>
#include <string_view>

namespace shortlink {

// Drops the differences of case, of width and of accents. Text that is not UTF-8 only loses the case of ASCII letters.
std::string fold_for_search(std::string_view text);

}  // namespace shortlink
