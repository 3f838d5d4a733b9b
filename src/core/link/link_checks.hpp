// The checks of a link's options that need no store. Any thread.
#pragma once

#include <functional>
#include <string_view>

#include "core/base/problem.hpp"
#include "core/link/link.hpp"
#include "core/settings/policy.hpp"

namespace shortlink {

// A further check of each destination, once it is in canonical form.
using DestinationCheck = std::function<Refusal(std::string_view url)>;

// Also brings the destinations into canonical form. One that is as it was `before` is not checked again, or a link to
// a domain that has been blocked since could not be disabled.
Refusal check_options(LinkOptions& options, const LinkOptions& before, const Policy& policy,
                      const DestinationCheck& further = {});

}  // namespace shortlink
