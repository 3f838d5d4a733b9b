// What the commands for users, teams and keys share. Main thread.
#pragma once

#include <string>

#include "cli/base/client.hpp"

namespace shortlink::cli {

Options quota_options();
// The same, with --no-quota.
Options quota_change_options();
// Sets or clears "quota", if any of those options was given.
void add_quota(const Arguments& arguments, Json& fields);

Options owner_search_options();

// The operands, and where their links go.
Options owner_removal_options(const std::string& value_name);
// `collection` is `users` or `teams`.
int remove_owners(Client& client, const Arguments& arguments, const std::string& collection);

}  // namespace shortlink::cli
