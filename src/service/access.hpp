// Who a key or a password belongs to, and what is blocked. Not on the event loop, unless a member says so.
// `client` is the caller's IP address as text; failures count against it. Throws StoreError.
#pragma once

#include <atomic>
#include <functional>
#include <mutex>
#include <string_view>

#include "core/account.hpp"
#include "core/problem.hpp"
#include "service/access_cache.hpp"
#include "service/block_follower.hpp"
#include "service/node.hpp"
#include "service/quota_watch.hpp"
#include "service/scope.hpp"

namespace shortlink {

class Access {
public:
    explicit Access(Node& node);

    // Both on the event loop; stop() comes before the worker's threads are told to end.
    void start();
    void stop() { blocks.stop(); }

    // The key of shortlink_admin_key_file needs no store.
    Result<Caller> authenticate(std::string_view key, std::string_view client);

    // Tries the admin key, and the keys that have opted in to timed signatures.
    Result<Caller> authenticate_signature(const std::function<bool(std::string_view token)>& matches,
                                          std::string_view client);

    // The admin key serves as a password of the user `admin`.
    Result<Caller> sign_in(std::string_view name, std::string_view password, std::string_view client);
    // The same, with the user as they were when the password was found right.
    Result<User> check_password(std::string_view name, std::string_view password, std::string_view client);

    // Any thread. The second keeps to the limit on wrong keys.
    bool is_admin_key(std::string_view key) const;
    bool admits_admin_key(std::string_view key, std::string_view client);
    // What ties a login to the admin key that it was made with.
    std::string admin_proof(std::string_view login_key) const;

    // Refuses a checked URL on a blocked domain.
    Refusal check_destination(std::string_view url);

    BlockFollower blocks;
    QuotaWatch quotas;

private:
    struct Holder {
        ApiKey key;
        User user;
    };

    Result<Caller> find_caller(std::string_view key);
    std::string find_signing_token(const std::function<bool(std::string_view token)>& matches, std::string_view client);
    Result<Caller> limit_failures(std::string_view key, std::string_view client,
                                  const std::function<Result<Caller>()>& find);
    Result<User> hash_and_compare(std::string_view name, std::string_view password, std::string_view client);
    std::string password_print(std::string_view name, std::string_view password) const;

    Node& node_;
    AccessCache<Holder> holders_;
    AccessCache<std::vector<ApiKey>> signing_keys_;
    // For clients that send their password with every call.
    AccessCache<User> right_passwords_;
    const std::string print_secret_;
    std::mutex hashing_;
    std::atomic<int> waiting_to_hash_{0};
};

}  // namespace shortlink
