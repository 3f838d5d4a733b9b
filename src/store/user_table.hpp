// Reading and writing users. Not on the event loop. Writes belong inside a transaction that holds the log's head.
#pragma once

#include "core/account.hpp"
#include "store/connection.hpp"

namespace shortlink {

// Also a deleted one.
std::optional<User> load_user(Connection& db, std::string_view name);
// In order of name, without deleted ones.
std::vector<User> load_users(Connection& db, std::string_view after, std::size_t limit);

void save_user(Connection& db, const User& user);

}  // namespace shortlink
