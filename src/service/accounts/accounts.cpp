#include "service/accounts/accounts.hpp"

#include "core/base/password.hpp"
#include "service/access/access_change.hpp"
#include "service/access/password_rule.hpp"
#include "service/access/permission.hpp"
#include "service/accounts/account_events.hpp"
#include "store/tables/accounts/key_table.hpp"
#include "store/tables/accounts/user_table.hpp"

namespace shortlink {
namespace {

// Made before the transaction, which holds up all other writers.
std::string hash_of_new_password(const UserChange& change) {
    return change.password.value_or("").empty() ? "" : hash_password(*change.password);
}

}  // namespace

Result<OwnerSummary> Accounts::add_user(const std::string& name, const UserChange& settings) {
    if (Refusal refusal = check_user_name(name)) {
        return *refusal;
    }
    if (Refusal refusal = check_change(name, settings)) {
        return *refusal;
    }
    const User user{name, hash_of_new_password(settings), settings.admin.value_or(false),
                    settings.blocked.value_or(false)};
    const Result<User> added = commit_access_change(committer_, [&](Transaction& transaction) {
        return add_owner(transaction, caller_.name, user, settings.quota.value_or(Quota()));
    });
    return added.ok() ? get_user(name) : added.problem();
}

std::vector<OwnerSummary> Accounts::list_users(const std::string& after, const std::string& text, std::size_t limit) {
    return store_.run(Purpose::general, [&](Connection& db) {
        return summarise_owners(db, load_users(db, {.after = after, .text = text}, limit));
    });
}

Result<LinksLeft> Accounts::delete_user(const std::string& name, const LinkFate& fate) {
    if (name == admin_name) {
        return Problem{Error::forbidden, R"(the user "admin" cannot be deleted)"}.because("built_in_admin");
    }
    const std::optional<User> user = store_.run(Purpose::general, load_user, name);
    const bool moves_links = fate.kind == LinkFate::Kind::handed_over || fate.kind == LinkFate::Kind::deleted;
    if (!user || user->is_team || (user->deleted && !moves_links)) {
        return no_such_user(name);
    }
    return remove_owner(store_, committer_, caller_.name, name, fate);
}

Result<OwnerSummary> Accounts::get_user(const std::string& name) {
    return store_.run(Purpose::general, [&](Connection& db) -> Result<OwnerSummary> {
        const Result<User> user = load_reachable(db, name);
        return user.ok() ? Result<OwnerSummary>(summarise_owner(db, *user)) : user.problem();
    });
}

Result<OwnerSummary> Accounts::edit_user(const std::string& name, const UserChange& change) {
    if (Refusal refusal = check_reach(name)) {
        return *refusal;
    }
    if (Refusal refusal = check_change(name, change)) {
        return *refusal;
    }
    const std::string hash = hash_of_new_password(change);
    const Refusal refusal = commit_access_change(committer_, [&](Transaction& transaction) -> Refusal {
        const Result<User> before = load_reachable(transaction.db, name);
        if (!before.ok()) {
            return before.problem();
        }
        User user = *before;
        if (change.password) {
            user.password_hash = hash;
            delete_logins_of(transaction.db, name, caller_.login_id);
        }
        if (change.blocked) {
            user.blocked = *change.blocked;
            save_user_block(transaction, Block::Kind::user, name, user.blocked);
        }
        user.admin = change.admin.value_or(user.admin);
        save_user(transaction.db, user);
        const Quota old_quota = change.quota ? set_owner_quota(transaction, name, *change.quota) : Quota();
        AccountEvents(transaction, caller_.name)
            .owner_updated({*before, old_quota}, {user, change.quota.value_or(Quota())});
        return {};
    });
    return refusal ? *refusal : get_user(name);
}

Refusal Accounts::check_reach(std::string_view name) const {
    if (!caller_.admin && name != caller_.name) {
        return Problem{Error::forbidden, "only an admin can reach another user"};
    }
    return {};
}

Refusal Accounts::check_change(const std::string& name, const UserChange& change) const {
    if (!caller_.admin && (change.admin || change.blocked || change.quota)) {
        const char* field = change.admin ? "admin" : (change.blocked ? "blocked" : "quota");
        return field_problem(field, "can be set only by an admin", Error::forbidden).because("only_for_admins");
    }
    if (name == admin_name &&
        (change.admin == false || change.blocked == true || change.quota.value_or(Quota()).is_set())) {
        return Problem{Error::forbidden, R"(the user "admin" is always an admin, and can have no block or quota)"}
            .because("built_in_admin");
    }
    // Neither a password nor an admin's rights ever end.
    if (Refusal refusal =
            change.password || change.admin == true ? check_may_grant(caller_, std::nullopt) : Refusal()) {
        return refusal;
    }
    return change.password.value_or("").empty() ? Refusal() : check_new_password(*change.password);
}

Result<User> Accounts::load_reachable(Connection& db, const std::string& name) const {
    if (Refusal refusal = check_reach(name)) {
        return *refusal;
    }
    std::optional<User> user = load_user(db, name);
    if (!user || user->deleted || user->is_team) {
        return no_such_user(name);
    }
    return std::move(*user);
}

}  // namespace shortlink
