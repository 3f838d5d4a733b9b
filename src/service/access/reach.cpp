#include "service/access/reach.hpp"

#include <algorithm>

namespace shortlink {

Owners owners_for(const Caller& caller, Needs needs) {
    std::vector<std::string> names{caller.name};
    for (const auto& [team, role] : caller.teams) {
        if (!authorize(caller, needs, team)) {
            names.push_back(team);
        }
    }
    return caller.admin ? Owners() : Owners(std::move(names));
}

Result<Owners> reach_of(const Caller& caller, const Owners& wanted) {
    if (caller.admin) {
        return wanted;
    }
    if (caller.name.empty()) {
        return Problem{Error::forbidden, "an anonymous caller can see no links"};
    }
    if (wanted.are_all()) {
        return owners_for(caller, Needs::identity);
    }
    if (!std::ranges::all_of(wanted.names(),
                             [&](const std::string& name) { return role_in(caller, name).has_value(); })) {
        return field_problem("owner", "must be you or one of your teams, unless you are an admin", Error::forbidden);
    }
    return wanted;
}

Result<LinkFilter> narrowed(LinkFilter filter, const Scope& scope, const Caller& caller) {
    filter.space = scope.space;
    if (Refusal refusal = assign(filter.owners, reach_of(caller, filter.owners))) {
        return *refusal;
    }
    return filter;
}

}  // namespace shortlink
