// What a new password for an account must be like. Signing in does not ask, and links have no such rule. Any thread.
#pragma once

#include <string_view>

#include "core/base/problem.hpp"

namespace shortlink {

Refusal check_new_password(std::string_view password);

}  // namespace shortlink
