// What a link may have, but cannot be meant to. Any thread.
#pragma once

#include <functional>
#include <string>
#include <vector>

#include "core/base/problem.hpp"
#include "core/link/link.hpp"
#include "core/settings/policy.hpp"

namespace shortlink {

struct Warning {
    std::string field;
    std::string detail;
    Reason reason;
};

// Only about what differs from `before`, which is null for a new link.
std::vector<Warning> warnings_about(const Link& link, const Link* before, const Policy& policy, Time now);

// The names that warnings_about_viewers() may ask about.
std::vector<std::string> names_behind_viewers(const Link& link, const Link* before);
std::vector<Warning> warnings_about_viewers(const Link& link, const Link* before, const Policy& policy,
                                            const std::function<bool(const std::string&)>& is_user);

}  // namespace shortlink
