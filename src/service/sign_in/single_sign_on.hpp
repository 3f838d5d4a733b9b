// Makes a caller of a user whom nginx vouches for. Any thread but the event loop; throws StoreError.
// Only the account is stored. What the provider says of teams and of being an admin holds for the one request.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "cache/zone.hpp"
#include "core/account/vouched_user.hpp"
#include "service/access/access_cache.hpp"
#include "service/access/authenticator.hpp"
#include "service/commit/committer.hpp"

namespace shortlink {

class SingleSignOn {
public:
    SingleSignOn(Store& store, Committer& committer, Authenticator& authenticator, Zone& zone)
        : store_(store),
          committer_(committer),
          authenticator_(authenticator),
          users_(zone.freshness()),
          teams_(zone.freshness()) {}

    // Adds the user on first sight.
    Result<Caller> sign_in(const VouchedUser& vouched);

private:
    std::optional<User> find_or_add_user(const std::string& name);
    void add_teams(Caller& caller, const Roles& groups);

    Store& store_;
    Committer& committer_;
    Authenticator& authenticator_;
    AccessCache<User> users_;
    AccessCache<std::vector<User>> teams_;  // Those that exist, by the list of groups.
};

}  // namespace shortlink
