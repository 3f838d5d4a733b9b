#include "origin/sql/admission.hpp"

#include <algorithm>

#include "core/account/user.hpp"
#include "core/account/vouched_user.hpp"
#include "core/base/password.hpp"
#include "core/link/sealing.hpp"
#include "core/text/text.hpp"
#include "store/tables/accounts/member_table.hpp"
#include "store/tables/accounts/user_table.hpp"
#include "store/tables/clicks/click_limits.hpp"
#include "store/tables/links/link_table.hpp"

namespace shortlink {
namespace {

Link load_link_or_tombstone(Connection& db, const std::string& key) {
    return load_link(db, key).value_or(tombstone_of({}, {}));
}

// Empty if a click was spent. Otherwise the link as it is by now: used up, withdrawn, or with another limit.
std::optional<Link> spend_above(Connection& db, const std::string& key, int reserve) {
    return spend_click_above(db, key, reserve) ? std::nullopt : std::optional(load_link_or_tombstone(db, key));
}

bool opens_for(const Link& link, const std::string& viewer) {
    const auto is_viewer = [&](const std::string& listed) { return is_same_person(listed, viewer); };
    return link.viewers.empty() || std::ranges::any_of(link.viewers, is_viewer);
}

Roles teams_of_viewer(Store& store, std::string_view name) {
    return check_user_name(name) ? Roles() : store.run(Purpose::lookup, load_teams_of, name);
}

// The stored teams of the user in Admission::viewer.
Roles teams_of_vouched(Store& store, std::string_view lines) {
    const std::string_view name = lines.substr(0, lines.find('\n'));
    const std::optional<User> user = name.empty() ? std::nullopt : store.run(Purpose::lookup, load_vouched_user, name);
    return user ? teams_of_viewer(store, user->name) : Roles();
}

// Empty if the link lists none of them.
std::string listed_team(const Link& link, const Roles& teams) {
    const auto team = std::ranges::find_if(link.viewers, [&](const std::string& name) { return teams.contains(name); });
    return team == link.viewers.end() ? "" : *team;
}

// The name under which the link lists a user: their own, or that of one of their teams. Empty if there is none.
std::string listed_name(Store& store, const Link& link, const std::string& user) {
    return opens_for(link, user) ? user : listed_team(link, teams_of_viewer(store, user));
}

// The same for Admission::viewer.
std::string listed_vouched_name(Store& store, const Link& link, std::string_view lines) {
    const std::vector<std::string_view> names = split(lines, '\n');
    const auto listed =
        std::ranges::find_if(names, [&](std::string_view name) { return opens_for(link, std::string(name)); });
    return listed != names.end() ? std::string(*listed) : listed_team(link, teams_of_vouched(store, lines));
}

// Only the node knows whom a link from its configuration lists, so it gets all of the visitor's names.
Admitted name_viewer(Store& store, const Identify& identify, const Admission& admission) {
    Admitted admitted;
    Roles teams = teams_of_vouched(store, admission.viewer);
    if (!admission.viewer_key.empty()) {
        const Refusal refusal = assign(admitted.user, identify(admission.viewer_key, admission.client));
        // An old cookie must not shut out a visitor for whom nginx vouches.
        admitted.refusal = teams.empty() ? refusal : Refusal();
        teams.merge(teams_of_viewer(store, admitted.user));
    }
    for (const auto& [team, role] : teams) {
        admitted.user += concat("\n", team);
    }
    return admitted;
}

// Who the visitor is, and what of the link they may have without its password.
Admitted admit_viewer(Store& store, const Link& link, const Identify& identify, const Admission& admission) {
    Admitted admitted{.user = listed_vouched_name(store, link, admission.viewer)};
    if (!opens_for(link, admitted.user) && !admission.viewer_key.empty()) {
        admitted.refusal = assign(admitted.user, identify(admission.viewer_key, admission.client));
        if (std::string name = listed_name(store, link, admitted.user); !name.empty()) {
            admitted.user = std::move(name);
        }
    }
    if (!admitted.refusal) {
        admitted.record = (opens_for(link, admitted.user) ? sealed_for_viewer : sealed_record)(encode_record(link));
    }
    return admitted;
}

}  // namespace

Admitted find_viewer(Store& store, const Identify& identify, const Admission& admission) {
    if (admission.is_configured) {
        return name_viewer(store, identify, admission);
    }
    return admit_viewer(store, store.run(Purpose::lookup, load_link_or_tombstone, admission.key), identify, admission);
}

Admitted check_link_password(Store& store, const Identify& identify, const Admission& admission) {
    const Link link = store.run(Purpose::lookup, load_link_or_tombstone, admission.key);
    if (!opens_for(link, admit_viewer(store, link, identify, admission).user)) {
        return {.record = sealed_record(encode_record(link))};
    }
    if (!link.password_hash.empty() && !verify_password(admission.secret, link.password_hash)) {
        return {.refusal = Problem{Error::wrong_key, "the password is wrong"}};
    }
    return {.record = encode_record(link)};
}

Admitted spend_click(Store& store, const Identify& identify, const Commit& commit, const Admission& admission) {
    const std::string& key = admission.key;
    if (admission.is_configured) {
        bool is_spent = false;
        store.transact(Purpose::spend,
                       [&](Connection& db) { is_spent = spend_configured_click(db, key, admission.clicks_allowed); });
        return {is_spent ? Refusal() : Problem{Error::gone, "the link has had all the clicks that it allows"}};
    }
    std::optional<Link> unspent;
    store.transact(Purpose::spend, [&](Connection& db) { unspent = spend_above(db, key, 1); });
    if (unspent && unspent->max_clicks != 0 && unspent->is_live(current_time())) {
        // The last click changes what every cache should say, so it goes into the change log.
        commit([&](Transaction& transaction) {
            unspent = spend_above(transaction.db, key, 0);
            if (!unspent) {
                transaction.announce({Change::Kind::edited, key});
            }
        });
    }
    if (!unspent) {
        return {};
    }
    const Admitted viewer = admit_viewer(store, *unspent, identify, admission);
    return {.record = viewer.refusal ? sealed_record(encode_record(*unspent)) : viewer.record};
}

}  // namespace shortlink
