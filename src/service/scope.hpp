// Who calls the API, and where. Plain data, so any thread.
#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <vector>

#include "core/link.hpp"
#include "core/policy.hpp"
#include "core/text.hpp"

namespace shortlink {

struct Caller {
    std::string name;  // Empty for an anonymous caller.
    bool admin = false;
    std::int64_t key_id = 0;     // Zero unless the caller sent a lasting key of the store.
    std::int64_t login_id = 0;   // Zero unless the caller sent the key of a login.
    bool is_restricted = false;  // The key has a quota or an expiry.

    bool may_reach(const Link& link) const { return admin || (!name.empty() && link.owner == name); }
};

// What the request's location says, with its variables filled in.
struct Scope {
    std::shared_ptr<const Policy> policy;
    std::string space;
    std::string base_url;
    // Every prefix under which this service is known to redirect. No link may point there.
    std::vector<std::string> own_prefixes;

    std::string short_url(std::string_view code) const { return base_url + percent_encode(code, "/"); }
};

}  // namespace shortlink
