// Teams, which own links as users do, and the roles of their members. Plain data, so any thread.
#pragma once

#include <map>
#include <optional>
#include <string>
#include <string_view>

namespace shortlink {

// Each may do what those before it may. The numbers are stored.
enum class Role {
    viewer = 0,   // Reads the team's links and their statistics.
    editor = 1,   // Also makes, changes and deletes them.
    manager = 2,  // Also sets the members.
};

std::string_view name_of(Role role);
std::optional<Role> parse_role(std::string_view name);

// A user's roles by team, or a team's by member.
using Roles = std::map<std::string, Role, std::less<>>;

}  // namespace shortlink
