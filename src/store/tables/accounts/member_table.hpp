// Who is in which team. Not on the event loop. Writes belong inside a transaction that holds the log's head.
#pragma once

#include <map>
#include <span>
#include <string>
#include <string_view>

#include "core/account/team.hpp"
#include "store/sql/connection.hpp"

namespace shortlink {

using RolesByName = std::map<std::string, Roles, std::less<>>;

Roles load_teams_of(Connection& db, std::string_view user);
// Both leave out the names that have none.
RolesByName load_teams_of_each(Connection& db, std::span<const std::string> users);
RolesByName load_members_of_each(Connection& db, std::span<const std::string> teams);

void save_member(Connection& db, std::string_view team, std::string_view user, Role role);
void delete_member(Connection& db, std::string_view team, std::string_view user);
// Takes a user out of all teams, or all members out of a team.
void delete_memberships_of(Connection& db, std::string_view name);

}  // namespace shortlink
