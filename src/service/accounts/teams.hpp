// What one caller can do with teams and their members. Any thread but the event loop; throws StoreError.
// To a caller who is no member and no admin, a team does not exist.
#pragma once

#include <string>
#include <vector>

#include "service/access/permission.hpp"
#include "service/accounts/owner_removal.hpp"
#include "service/accounts/owners.hpp"
#include "service/commit/committer.hpp"

namespace shortlink {

class Teams {
public:
    Teams(Store& store, Committer& committer, const Caller& caller)
        : store_(store), committer_(committer), caller_(caller) {}

    // These three are for admins.
    Result<OwnerSummary> add(const std::string& name, const Quota& quota);
    Result<OwnerSummary> edit(const std::string& name, const std::optional<Quota>& quota);
    Result<LinksLeft> remove(const std::string& name, const LinkFate& fate);

    // In order of name, and only those whose name holds `text`.
    std::vector<OwnerSummary> list(const std::string& after, const std::string& text, std::size_t limit);
    Result<OwnerSummary> get(const std::string& name);

    // Both are for managers, but any member may leave.
    Refusal set_member(const std::string& name, const std::string& user, Role role);
    Refusal remove_member(const std::string& name, const std::string& user);

private:
    Result<User> load_team(Connection& db, const std::string& name, Needs needs) const;

    Store& store_;
    Committer& committer_;
    const Caller& caller_;
};

}  // namespace shortlink
