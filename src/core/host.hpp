// The host of a web URL, read as browsers read it. Any thread.
#pragma once

#include <string>
#include <string_view>

#include "core/problem.hpp"

namespace shortlink {

// The host in ASCII: punycode for an international name, and unchanged otherwise. Refuses what a browser
// would refuse, and what it would rewrite, such as `0x7f.1` or `%65xample.com`.
Result<std::string> check_host(std::string_view host);

}  // namespace shortlink
