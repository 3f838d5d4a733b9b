// Who a key belongs to. Not on the event loop, unless a member says so.
// `client` is the caller's IP address as text; failures count against it. Throws StoreError.
#pragma once

#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "cache/zone.hpp"
#include "core/account/api_key.hpp"
#include "core/account/user.hpp"
#include "core/base/problem.hpp"
#include "service/access/access_cache.hpp"
#include "service/access/scope.hpp"
#include "store/store.hpp"

namespace shortlink {

// The answer to a blocked user, whether they came with a key or a password.
Problem blocked_user(const User& user);

class Authenticator {
public:
    Authenticator(std::vector<std::string> admin_keys, Store& store, Zone& zone);

    // The keys of shortlink_admin_key_file need no store.
    Result<Caller> authenticate(std::string_view key, std::string_view client);

    // For a key that was just made for this client, which is no guess however many others have failed from there.
    Result<Caller> authenticate_new(std::string_view key, std::string_view client);

    // Tries the admin keys, and the keys that have opted in to timed signatures.
    Result<Caller> authenticate_signature(const std::function<bool(std::string_view token)>& matches,
                                          std::string_view client);

    // A user whose credentials have been checked, with their teams.
    Caller caller_of(const User& user);

    // Any thread.
    bool is_admin_key(std::string_view key) const;
    // Any thread. As is_admin_key(), but it keeps to the limit on wrong keys.
    bool admits_admin_key(std::string_view key, std::string_view client);
    // What ties a login to the admin key that it was made with.
    static std::string admin_proof(std::string_view login_key, std::string_view admin_key);

private:
    struct KeyWithUser {
        ApiKey key;
        User user;
        std::optional<ApiKey>
            parent;  // Of a login that a lasting key of the store made, while that key is not revoked.
    };

    struct Standing {
        bool is_member;
        bool has_quota;
    };

    Result<Caller> find_caller(std::string_view key);
    std::optional<KeyWithUser> read_key(const std::string& digest);
    Result<Caller> judge_key(std::string_view key, const KeyWithUser* known);
    bool has_lost_its_key(const ApiKey& stored, std::string_view key) const;
    std::string find_signing_token(const std::function<bool(std::string_view token)>& matches, std::string_view client);
    Result<Caller> limit_failures(std::string_view key, std::string_view client,
                                  const std::function<Result<Caller>()>& find);

    const std::vector<std::string> admin_keys_;
    Store& store_;
    Zone& zone_;
    AccessCache<KeyWithUser> known_keys_;
    AccessCache<std::vector<ApiKey>> signing_keys_;
    AccessCache<Standing> standings_;
};

}  // namespace shortlink
