#include "service/access/permission.hpp"

#include "core/text/escapes.hpp"
#include "core/text/text.hpp"

namespace shortlink {
namespace {

struct Terms {
    KeyScope scope;  // The narrowest that will do.
    Role role = Role::viewer;
    bool is_for_admins = false;
    bool is_about_accounts = false;
};

// Nothing where any caller will do.
std::optional<Terms> terms_of(Needs needs) {
    switch (needs) {
        case Needs::nothing:
        case Needs::identity:
        case Needs::identity_or_anonymous: break;
        case Needs::create:
        case Needs::create_or_anonymous: return Terms{KeyScope::create, Role::editor};
        case Needs::read: return Terms{KeyScope::read};
        case Needs::write: return Terms{KeyScope::links, Role::editor};
        case Needs::read_account: return Terms{.scope = KeyScope::read, .is_about_accounts = true};
        case Needs::write_account: return Terms{KeyScope::all, Role::manager};
        case Needs::admin_read: return Terms{.scope = KeyScope::read, .is_for_admins = true, .is_about_accounts = true};
        case Needs::admin_write: return Terms{.scope = KeyScope::links, .is_for_admins = true};
        case Needs::admin: return Terms{.scope = KeyScope::all, .is_for_admins = true};
    }
    return std::nullopt;
}

bool is_within(KeyScope scope, const Terms& terms) {
    return scope == KeyScope::all || scope == terms.scope ||
           (scope == KeyScope::links && terms.scope != KeyScope::all && !terms.is_about_accounts);
}

}  // namespace

bool admits_anonymous(Needs needs) {
    return needs == Needs::identity_or_anonymous || needs == Needs::create_or_anonymous;
}

bool is_for_admins(Needs needs) {
    const std::optional<Terms> terms = terms_of(needs);
    return terms && terms->is_for_admins;
}

Refusal authorize(const Caller& caller, Needs needs, std::optional<std::string_view> owner) {
    const std::optional<Terms> terms = terms_of(needs);
    if (!terms) {
        return {};
    }
    if (terms->is_for_admins && !caller.admin) {
        return Problem{Error::forbidden, "only an admin can do this"}.because("only_for_admins");
    }
    if (!is_within(caller.scope, *terms)) {
        return Problem{Error::forbidden, concat("a key with the scope ", quote(name_of(caller.scope)),
                                                " cannot do this; it takes ", quote(name_of(terms->scope)))}
            .because("outside_scope", {{"scope", name_of(caller.scope)}});
    }
    const std::optional<Role> role = owner ? role_in(caller, *owner) : Role::manager;
    if (!role) {
        return Problem{Error::forbidden,
                       concat(quote(*owner), " is neither you nor one of your teams, and you are no admin")}
            .because("not_your_team", {{"name", *owner}});
    }
    if (*role < terms->role) {
        return Problem{Error::forbidden, concat("your role in the team ", quote(*owner), " is ", quote(name_of(*role)),
                                                ", and this takes ", quote(name_of(terms->role)))}
            .because("role_too_low", {{"team", *owner}, {"role", name_of(*role)}, {"needed", name_of(terms->role)}});
    }
    return {};
}

Refusal check_may_grant(const Caller& caller, std::optional<Time> until) {
    if (caller.key_has_quota) {
        return Problem{Error::forbidden,
                       "a key with a quota cannot make keys, passwords or admins, which would evade it"}
            .because("key_has_quota");
    }
    if (caller.key_expires_at && until.value_or(latest_time) > *caller.key_expires_at) {
        const std::string expiry = format_time(*caller.key_expires_at);
        return Problem{Error::forbidden, concat("this key's expiry is ", expiry,
                                                ", so it cannot make keys, passwords or admins that last longer")}
            .because("key_expires", {{"expires_at", expiry}});
    }
    return {};
}

std::optional<Role> role_in(const Caller& caller, std::string_view owner) {
    // Links that were made anonymously have no owner, so an anonymous caller must not pass for theirs.
    if (caller.admin || (!owner.empty() && owner == caller.name)) {
        return Role::manager;
    }
    const auto team = caller.teams.find(owner);
    return team == caller.teams.end() ? std::nullopt : std::optional(team->second);
}

}  // namespace shortlink
