#include "service/sign_in/single_sign_on.hpp"

#include <algorithm>

#include "core/text/escapes.hpp"
#include "core/text/text.hpp"
#include "service/access/access_change.hpp"
#include "service/accounts/owners.hpp"
#include "store/tables/accounts/user_table.hpp"

namespace shortlink {
namespace {

Problem unusable_name(std::string_view name, std::string_view cause) {
    return Problem{Error::forbidden, concat("single sign-on names ", quote(name), ", but ", cause)}.because(
        "unusable_name");
}

}  // namespace

Result<Caller> SingleSignOn::sign_in(const VouchedUser& vouched) {
    const std::string& name = vouched.name;
    if (const Refusal refusal = check_user_name(name)) {
        return unusable_name(name, concat("a user's ", refusal->detail));
    }
    if (claims_admin_name(name)) {
        return unusable_name(name, "that name is kept for the admin keys");
    }
    const std::shared_ptr<const User> user = users_.find_or_fill(name, [&] { return find_or_add_user(name); });
    if (!user) {
        return Problem{Error::unavailable, "the new user cannot be read back from the store yet"};
    }
    if (user->deleted || user->is_team) {
        return unusable_name(name, user->deleted ? "that account was deleted" : "that is a team");
    }
    if (user->blocked) {
        return blocked_user(*user);
    }
    Caller caller = authenticator_.caller_of(*user);
    caller.admin = caller.admin || vouched.admin;
    add_teams(caller, vouched.teams);
    return caller;
}

std::optional<User> SingleSignOn::find_or_add_user(const std::string& name) {
    if (std::optional<User> user = store_.run(Purpose::access, load_vouched_user, name)) {
        return user;
    }
    const User newcomer{plain_spelling(name)};
    const Result<User> added = commit_access_change(
        committer_, [&](Transaction& transaction) { return add_owner(transaction, newcomer.name, newcomer); });
    // A page sends several requests at once, and another may have been first.
    return added.ok() ? std::optional(*added) : store_.run(Purpose::access, load_vouched_user, name);
}

// A group that has a user's name must not lead to that user's links.
void SingleSignOn::add_teams(Caller& caller, const Roles& groups) {
    if (groups.empty()) {
        return;
    }
    std::vector<std::string> names;
    for (const auto& [name, role] : groups) {
        names.push_back(name);
    }
    const auto teams = teams_.find_or_fill(join(names, ","), [&] {
        const UserFilter filter{.teams = true, .names = names};
        return std::optional(store_.run(Purpose::access, load_users, filter, names.size()));
    });
    for (const User& team : *teams) {
        const Role role = groups.at(team.name);
        Role& held = caller.teams.emplace(team.name, role).first->second;
        held = std::max(held, role);
    }
}

}  // namespace shortlink
