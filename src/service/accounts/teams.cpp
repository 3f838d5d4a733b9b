#include "service/accounts/teams.hpp"

#include "core/text/escapes.hpp"
#include "core/text/text.hpp"
#include "service/access/access_change.hpp"
#include "service/accounts/account_events.hpp"
#include "store/tables/accounts/member_table.hpp"
#include "store/tables/accounts/user_table.hpp"

namespace shortlink {
namespace {

// A listing names all of a member's teams in one statement.
constexpr std::size_t most_teams_per_user = 1000;

std::optional<Role> role_among(const Roles& teams, const std::string& team) {
    const auto found = teams.find(team);
    return found == teams.end() ? std::nullopt : std::optional(found->second);
}

}  // namespace

Result<OwnerSummary> Teams::add(const std::string& name, const Quota& quota) {
    if (Refusal refusal = check_user_name(name)) {
        return *refusal;
    }
    const Result<User> team = commit_access_change(committer_, [&](Transaction& transaction) {
        return add_owner(transaction, caller_.name, {.name = name, .is_team = true}, quota);
    });
    return team.ok() ? get(name) : team.problem();
}

Result<OwnerSummary> Teams::edit(const std::string& name, const std::optional<Quota>& quota) {
    const Result<User> team = commit_access_change(committer_, [&](Transaction& transaction) {
        Result<User> found = load_team(transaction.db, name, Needs::admin);
        if (found.ok() && quota) {
            const Quota before = set_owner_quota(transaction, name, *quota);
            AccountEvents(transaction, caller_.name).owner_updated({*found, before}, {*found, *quota});
        }
        return found;
    });
    return team.ok() ? get(name) : team.problem();
}

Result<LinksLeft> Teams::remove(const std::string& name, const LinkFate& fate) {
    const Result<User> team =
        store_.run(Purpose::general, [&](Connection& db) { return load_team(db, name, Needs::admin); });
    if (team.ok() && fate.kind == LinkFate::Kind::kept) {
        return field_problem("links", "cannot be kept for a team, since nobody but admins would reach them");
    }
    return team.ok() ? remove_owner(store_, committer_, caller_.name, name, fate) : team.problem();
}

std::vector<OwnerSummary> Teams::list(const std::string& after, const std::string& text, std::size_t limit) {
    UserFilter filter{.teams = true, .after = after, .text = text};
    if (!caller_.admin) {
        if (caller_.teams.empty()) {
            return {};
        }
        filter.names.emplace();
        for (const auto& [team, role] : caller_.teams) {
            filter.names->push_back(team);
        }
    }
    return store_.run(Purpose::general,
                      [&](Connection& db) { return summarise_owners(db, load_users(db, filter, limit)); });
}

Result<OwnerSummary> Teams::get(const std::string& name) {
    return store_.run(Purpose::general, [&](Connection& db) -> Result<OwnerSummary> {
        const Result<User> team = load_team(db, name, Needs::read_account);
        return team.ok() ? Result<OwnerSummary>(summarise_owner(db, *team)) : team.problem();
    });
}

Refusal Teams::set_member(const std::string& name, const std::string& user, Role role) {
    return commit_access_change(committer_, [&](Transaction& transaction) -> Refusal {
        if (const Result<User> team = load_team(transaction.db, name, Needs::write_account); !team.ok()) {
            return team.problem();
        }
        const std::optional<User> member = load_user(transaction.db, user);
        if (!member || member->deleted || member->is_team) {
            return no_such_user(user);
        }
        const Roles teams = load_teams_of(transaction.db, user);
        if (teams.size() >= most_teams_per_user && !teams.contains(name)) {
            return Problem{Error::conflict, concat("a user is in ", most_teams_per_user, " teams at most")}.because(
                "too_many_teams", {{"limit", most_teams_per_user}});
        }
        save_member(transaction.db, name, user, role);
        AccountEvents(transaction, caller_.name).member_changed(name, user, role_among(teams, name), role);
        return {};
    });
}

Refusal Teams::remove_member(const std::string& name, const std::string& user) {
    return commit_access_change(committer_, [&](Transaction& transaction) -> Refusal {
        const Needs needs = user == caller_.name ? Needs::read_account : Needs::write_account;
        if (const Result<User> team = load_team(transaction.db, name, needs); !team.ok()) {
            return team.problem();
        }
        const std::optional<Role> role =
            check_user_name(user) ? std::nullopt : role_among(load_teams_of(transaction.db, user), name);
        if (!role) {
            return Problem{Error::not_found, concat("the team ", quote(name), " has no member ", quote(user))};
        }
        delete_member(transaction.db, name, user);
        AccountEvents(transaction, caller_.name).member_changed(name, user, role, std::nullopt);
        return {};
    });
}

Result<User> Teams::load_team(Connection& db, const std::string& name, Needs needs) const {
    std::optional<User> team = role_in(caller_, name) ? load_user(db, name) : std::nullopt;
    if (!team || team->deleted || !team->is_team) {
        return Problem{Error::not_found, concat("there is no team ", quote(name))}.because("no_such_team",
                                                                                           {{"name", name}});
    }
    const Refusal refusal = authorize(caller_, needs, name);
    return refusal ? Result<User>(*refusal) : std::move(*team);
}

}  // namespace shortlink
