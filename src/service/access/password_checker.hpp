// Who a name and a password belong to. Not on the event loop.
// `client` is the caller's IP address as text; failures count against it. Throws StoreError.
#pragma once

#include <atomic>
#include <mutex>
#include <string>
#include <string_view>

#include "service/access/authenticator.hpp"

namespace shortlink {

class PasswordChecker {
public:
    PasswordChecker(Authenticator& authenticator, Store& store, Zone& zone);

    // The user as they were when the password was found right. The admin key serves as a password of `admin`.
    Result<User> check(std::string_view name, std::string_view password, std::string_view client);
    // The same for a client that sends its password with every call.
    Result<Caller> sign_in(std::string_view name, std::string_view password, std::string_view client);

private:
    Result<User> hash_and_compare(std::string_view name, std::string_view password, std::string_view client);
    std::string cache_key(std::string_view name, std::string_view password) const;

    Authenticator& authenticator_;
    Store& store_;
    Zone& zone_;
    // Hashing is slow, so a password that was found right is remembered.
    AccessCache<User> right_passwords_;
    const std::string cache_secret_;
    std::mutex hashing_;
    std::atomic<int> waiting_to_hash_{0};
};

}  // namespace shortlink
