// What one caller can do with users and keys. Any thread but the event loop; throws StoreError.
// To a caller who is no admin, other users are forbidden, whether they exist or not.
#pragma once

#include <string>
#include <vector>

#include "core/account/api_key.hpp"
#include "core/account/quota.hpp"
#include "core/account/user.hpp"
#include "service/access/authenticator.hpp"
#include "service/access/scope.hpp"
#include "service/accounts/owner_removal.hpp"
#include "service/accounts/owners.hpp"
#include "service/commit/committer.hpp"
#include "store/tables/log/transaction.hpp"

namespace shortlink {

// What is empty stays as it is. An empty password removes it, and so does a quota that is not set.
struct UserChange {
    std::optional<std::string> password{};
    std::optional<bool> admin{};
    std::optional<bool> blocked{};
    std::optional<Quota> quota{};
};

struct KeyRequest {
    std::string label{};
    std::optional<Time> expires_at{};
    Quota quota{};
    std::string existing_key{};
    bool timed_signatures = false;
    KeyScope scope = KeyScope::all;
};

struct IssuedKey {
    ApiKey stored;
    std::string key;
};

struct KeyUsage {
    ApiKey key;
    QuotaBalance balance{};
};

class Accounts {
public:
    Accounts(Store& store, Committer& committer, const Authenticator& authenticator, const Caller& caller)
        : store_(store), committer_(committer), authenticator_(authenticator), caller_(caller) {}

    // These three are for admins, which the routes see to.
    Result<OwnerSummary> add_user(const std::string& name, const UserChange& settings);
    std::vector<OwnerSummary> list_users(const std::string& after, const std::string& text, std::size_t limit);
    Result<LinksLeft> delete_user(const std::string& name, const LinkFate& fate);

    Result<OwnerSummary> get_user(const std::string& name);
    Result<OwnerSummary> edit_user(const std::string& name, const UserChange& change);

    Result<IssuedKey> add_key(const std::string& name, const KeyRequest& request);
    Result<std::vector<KeyUsage>> list_keys(const std::string& name);
    Refusal revoke(const std::string& name, std::int64_t id);

private:
    Refusal check_reach(std::string_view name) const;
    Refusal check_change(const std::string& name, const UserChange& change) const;
    Result<User> load_reachable(Connection& db, const std::string& name) const;

    Store& store_;
    Committer& committer_;
    const Authenticator& authenticator_;
    const Caller& caller_;
};

}  // namespace shortlink
