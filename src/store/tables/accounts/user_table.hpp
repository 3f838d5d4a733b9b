// Reading and writing users and teams. Not on the event loop. Writes belong inside a transaction that holds the log's
// head.
#pragma once

#include "core/account/user.hpp"
#include "store/sql/connection.hpp"

namespace shortlink {

struct UserFilter {
    bool teams = false;  // In place of users.
    std::string after{};
    std::string text{};                               // Part of the name, in any case.
    std::optional<std::vector<std::string>> names{};  // Not empty.
};

// Also a deleted one, and a team.
std::optional<User> load_user(Connection& db, std::string_view name);
// The same for a name that nginx vouches for. An admin may have added an e-mail address beforehand, in any case.
std::optional<User> load_vouched_user(Connection& db, std::string_view name);
// In order of name, without deleted ones.
std::vector<User> load_users(Connection& db, const UserFilter& filter, std::size_t limit);

void save_user(Connection& db, const User& user);

}  // namespace shortlink
