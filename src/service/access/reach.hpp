// Who may see which links. Every listing, count, report and read of a link asks here. Any thread.
#pragma once

#include "core/link/listing.hpp"
#include "service/access/permission.hpp"

namespace shortlink {

// The caller and those of their teams in which their role is high enough, or all owners for an admin.
Owners owners_for(const Caller& caller, Needs needs);

// All owners whose links the caller may see. Where `wanted` names owners, it is those, or a refusal.
Result<Owners> reach_of(const Caller& caller, const Owners& wanted = {});

// The filter, within the scope's namespace and the caller's reach.
Result<LinkFilter> narrowed(LinkFilter filter, const Scope& scope, const Caller& caller);

inline bool may_reach(const Caller& caller, const Link& link) { return role_in(caller, link.owner).has_value(); }

}  // namespace shortlink
