// What one caller can do with users, keys and logins. Any thread but the event loop; throws StoreError.
// To a caller who is no admin, other users are forbidden, whether they exist or not.
#pragma once

#include <string>
#include <vector>

#include "core/account.hpp"
#include "service/node.hpp"
#include "service/scope.hpp"
#include "service/transaction.hpp"

namespace shortlink {

// What is empty stays as it is. An empty password removes it.
struct UserChange {
    std::optional<std::string> password{};
    std::optional<bool> admin{};
    std::optional<bool> blocked{};
};

struct KeyRequest {
    std::string label{};
    std::optional<Time> expires_at{};
    Quota quota{};
    std::string existing_key{};
    bool timed_signatures = false;
};

struct IssuedKey {
    ApiKey stored;
    std::string key;
};

struct KeyUsage {
    ApiKey key;
    // In the period that is running.
    std::int64_t creates = 0;
    std::int64_t redirects = 0;
};

class Accounts {
public:
    Accounts(Node& node, const Caller& caller) : node_(node), caller_(caller) {}

    // These three are for admins, which the routes see to.
    Result<User> add_user(const std::string& name, const UserChange& settings);
    std::vector<User> list_users(std::string_view after, std::size_t limit);
    Refusal delete_user(const std::string& name);

    Result<User> get_user(const std::string& name);
    Result<User> edit_user(const std::string& name, const UserChange& change);

    Result<IssuedKey> add_key(const std::string& name, const KeyRequest& request);
    Result<std::vector<KeyUsage>> list_keys(const std::string& name);
    Refusal revoke(const std::string& name, std::int64_t id);

    // For a user whom Access::check_password() has returned.
    Result<IssuedKey> log_in(const User& user);
    void log_out();

private:
    Refusal check_reach(std::string_view name) const;
    Refusal check_may_add_credentials() const;
    Result<User> load_reachable(Connection& db, const std::string& name) const;

    Node& node_;
    const Caller& caller_;
};

}  // namespace shortlink
