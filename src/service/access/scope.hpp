// Who calls the API, and where. Plain data, so any thread.
#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "core/account/api_key.hpp"
#include "core/account/team.hpp"
#include "core/code/path_code.hpp"
#include "core/configured/domain.hpp"
#include "core/link/link.hpp"
#include "core/settings/policy.hpp"
#include "core/text/escapes.hpp"
#include "core/visitor/cycles.hpp"

namespace shortlink {

struct Caller {
    std::string name;  // Empty for an anonymous caller.
    bool admin = false;
    std::int64_t key_id = 0;    // Zero unless the caller sent a lasting key of the store, or a login made with one.
    std::int64_t login_id = 0;  // Zero unless the caller sent the key of a login.
    KeyScope scope = KeyScope::all;
    Roles teams{};
    std::int64_t quota_id = 0;  // Zero unless the user has a quota, which holds however they signed in.
    // What holds back a lasting key.
    bool key_has_quota = false;
    std::optional<Time> key_expires_at{};
    std::optional<Time> signed_in_until{};  // The expiry of what was sent, which may be a login.
    bool may_be_outdated = false;           // Known only from before both an outage and a change to the accounts.

    // Whose quotas a new link of that owner uses: the key's, the user's, and that of an owner who is someone else.
    std::vector<std::int64_t> quota_holders(std::string_view owner) const {
        std::vector<std::int64_t> holders;
        for (const std::int64_t holder :
             {key_has_quota ? key_id : 0, quota_id, name.empty() || owner == name ? 0 : owner_quota_id(owner)}) {
            if (holder != 0) {
                holders.push_back(holder);
            }
        }
        return holders;
    }
};

// What the request's location says, with its variables filled in.
struct Scope {
    std::shared_ptr<const Policy> policy;
    std::string space;
    std::string base_url;
    // Every prefix under which this service is known to redirect.
    std::vector<OwnPrefix> own_prefixes;
    ConfiguredTables configured{};
    // All that a request may name. The first is the location's own.
    std::vector<Domain> domains{};

    void enter(const Domain& domain) {
        policy = domain.policy;
        space = domain.space;
        base_url = domain.base_url;
        configured = domain.configured;
    }

    bool is_configured(std::string_view code) const { return find_configured(configured, code, *policy).has_value(); }
    OwnSite site() const { return {own_prefixes, *policy, &configured, space, domains}; }
    std::string short_url(std::string_view code) const { return base_url + code_in_url(code); }
};

}  // namespace shortlink
