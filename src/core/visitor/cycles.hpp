// Whether a link would send some visitor round in a circle. Any thread.
#pragma once

#include <functional>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "core/base/problem.hpp"
#include "core/configured/configured_links.hpp"
#include "core/configured/domain.hpp"
#include "core/link/link.hpp"
#include "core/link/url.hpp"
#include "core/settings/policy.hpp"

namespace shortlink {

inline constexpr std::size_t longest_chain = 256;

// Where this service redirects, and by which rules.
struct OwnSite {
    std::span<const OwnPrefix> prefixes;
    const Policy& policy;
    const ConfiguredTables* configured = nullptr;  // They go before the other links of the checked link's namespace.
    std::string_view space{};                      // That namespace.
    std::span<const Domain> domains{};

    // Null for that namespace, and for one whose rules are not known.
    const Domain* other_domain(std::string_view name) const;
    const Policy& policy_in(std::string_view name) const;
};

// The other links. They may include an earlier state of the link that is checked.
struct LinkFinder {
    // The link with that link_key(), or else the only one with another spelling of it.
    std::function<std::optional<Link>(const std::string& key)> find;
    // The links whose keys start with that text. Whoever checks every link against all the others may leave it out.
    std::function<std::vector<Link>(const std::string& start)> under{};
};

// Whether some destination is an address at which this service redirects. No other link can be part of a cycle.
bool leads_to_own_site(const Link& link, const OwnSite& site);

// The keys that check_cycles() asks for first, so that those of many links can be read together.
std::vector<std::string> first_keys_reached(const Link& link, const OwnSite& site);

// Refuses a link, with canonical code and destinations, that leads into a cycle or an overlong chain. For a deleted
// link it follows the link that takes over its address.
Refusal check_cycles(const Link& link, const OwnSite& site, const LinkFinder& links, Time now);
// Also tells how many steps it took, for whoever has to bound many checks together.
Refusal check_cycles(const Link& link, const OwnSite& site, const LinkFinder& links, Time now, std::size_t& steps);

}  // namespace shortlink
