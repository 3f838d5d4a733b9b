// Who may do what. Every API asks here, before a route runs and again for each link or team that it touches.
// Any thread.
#pragma once

#include <optional>
#include <string_view>

#include "core/base/problem.hpp"
#include "service/access/scope.hpp"

namespace shortlink {

// What a route asks of its caller. permission.cpp has the scopes and the role that each of these takes.
enum class Needs {
    nothing,  // The route is open, or its handler finds the credentials and then asks for itself.
    identity,
    identity_or_anonymous,  // No key where shortlink_anonymous is on.
    create,
    create_or_anonymous,
    read,           // Links, and their statistics and history.
    write,          // The same, changed or deleted.
    read_account,   // Users, keys and teams.
    write_account,  // The same, changed or deleted.
    admin_read,     // What only admins see, as long as it holds no secret.
    admin_write,    // What only admins do to links.
    admin,
};

bool admits_anonymous(Needs needs);
bool is_for_admins(Needs needs);

// With an `owner`, the caller must also be that user, or have a high enough role in that team. Admins always have.
// Every refusal is a 403, so what a stranger must not know to exist is first checked with role_in().
Refusal authorize(const Caller& caller, Needs needs, std::optional<std::string_view> owner = {});

// No key makes a key or a password that is wider than itself. One that may make any has the scope `all`, so what is
// left to check is its quota, and that what it grants ends no later than it does.
Refusal check_may_grant(const Caller& caller, std::optional<Time> until);

// Users manage what they own themselves, and admins manage everything.
std::optional<Role> role_in(const Caller& caller, std::string_view owner);

}  // namespace shortlink
