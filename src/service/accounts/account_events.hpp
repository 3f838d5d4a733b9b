// The history of users, keys, teams and members. It holds no secret. One thread, inside Committer.
#pragma once

#include <optional>
#include <string>

#include "core/account/api_key.hpp"
#include "core/account/team.hpp"
#include "core/account/user.hpp"
#include "store/tables/log/transaction.hpp"

namespace shortlink {

struct OwnerSettings {
    User owner;
    Quota quota{};
};

class AccountEvents {
public:
    AccountEvents(Transaction& transaction, const std::string& actor) : transaction_(transaction), actor_(actor) {}

    void owner_created(const OwnerSettings& created);
    void owner_updated(const OwnerSettings& before, const OwnerSettings& after);
    void owner_deleted(const User& owner);

    void key_created(const ApiKey& key);
    void key_revoked(const ApiKey& key);

    // Someone who is no member has no role.
    void member_changed(const std::string& team, const std::string& user, std::optional<Role> before,
                        std::optional<Role> after);

private:
    Transaction& transaction_;
    const std::string& actor_;
};

}  // namespace shortlink
