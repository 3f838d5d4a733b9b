// Starts and ends logins: keys that last some hours, for a browser's cookie. Any thread but the event loop; throws
// StoreError.
#pragma once

#include <optional>
#include <string_view>

#include "service/access/authenticator.hpp"
#include "service/accounts/accounts.hpp"
#include "service/commit/committer.hpp"

namespace shortlink {

class Logins {
public:
    Logins(Committer& committer, const Authenticator& authenticator)
        : committer_(committer), authenticator_(authenticator) {}

    // For a user whom PasswordChecker::check() has returned.
    Result<IssuedKey> start_with_password(const User& user, std::string_view password);
    // For the caller whom that key stands for. The login can do what the key can, and ends with it.
    Result<IssuedKey> start_with_key(const Caller& caller, std::string_view key);

    // Leaves a lasting key alone.
    void end(std::string_view key);

private:
    Committer& committer_;
    const Authenticator& authenticator_;
};

}  // namespace shortlink
