// The host of a web URL, read as browsers read it. Any thread.
#pragma once

#include <string>
#include <string_view>

#include "core/base/problem.hpp"

namespace shortlink {

// The host in ASCII: punycode for an international name, and unchanged otherwise. Refuses what a browser
// would refuse, and what it would rewrite, such as `0x7f.1` or `%65xample.com`.
Result<std::string> check_host(std::string_view host);

// The host as people write it. Unchanged unless it is valid punycode.
std::string host_in_unicode(const std::string& host);

}  // namespace shortlink
