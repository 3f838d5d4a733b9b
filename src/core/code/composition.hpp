// Unicode's two normal forms, of text that is known to be UTF-8. Any thread.
#pragma once

#include <string>
#include <string_view>

namespace shortlink {

std::string compose(std::string_view utf8);
std::string decompose(std::string_view utf8);

}  // namespace shortlink
