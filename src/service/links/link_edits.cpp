// The part of Links that edits and deletes.
#include <algorithm>

#include "core/code/code.hpp"
#include "core/fields/identity.hpp"
#include "core/fields/version.hpp"
#include "core/text/text.hpp"
#include "service/access/permission.hpp"
#include "service/access/reach.hpp"
#include "service/commit/chain_check.hpp"
#include "service/commit/edit_group.hpp"
#include "service/commit/identity_check.hpp"
#include "service/commit/owner_check.hpp"
#include "service/links/links.hpp"
#include "store/tables/history/renames.hpp"
#include "store/tables/links/link_table.hpp"

namespace shortlink {

Result<Link> Links::edit(std::string_view code, const Edit& change) {
    return std::move(edit_all({std::string(code)}, change).front());
}

std::vector<Result<Link>> Links::edit_all(const std::vector<std::string>& codes, const Edit& change) {
    std::vector<std::string> keys;
    for (const std::string& code : codes) {
        if (const Result<std::string> written = code_to_look_up(code); written.ok()) {
            keys.push_back(link_key(scope_.space, *written));
        }
    }
    std::vector<Result<Link>> outcomes;
    parts_.committer.edit(keys, [&](EditGroup& group) {
        outcomes.clear();
        for (const std::string& code : codes) {
            outcomes.push_back(edit_in(group, code, change));
        }
    });
    for (std::size_t i = 0; i < codes.size(); ++i) {
        if (outcomes[i].ok() && outcomes[i]->code != codes[i]) {
            parts_.store.run(Purpose::general, gather_logged_clicks, *outcomes[i]);
        }
    }
    return outcomes;
}

Refusal Links::bury(Link& link) {
    link = tombstone_of(link, link.updated_at);
    return {};
}

Refusal Links::remove(std::string_view code) { return remove_all({std::string(code)}).front(); }

std::vector<Refusal> Links::remove_all(const std::vector<std::string>& codes) {
    std::vector<Refusal> refusals;
    for (const Result<Link>& removed : edit_all(codes, bury)) {
        refusals.push_back(removed.ok() ? Refusal() : removed.problem());
    }
    return refusals;
}

Result<Link> Links::load_editable(EditGroup& group, std::string_view code) const {
    const Result<std::string> written = code_to_look_up(code);
    std::optional<Link> link = written.ok() ? group.take(link_key(scope_.space, *written)) : std::nullopt;
    if (link && may_reach(caller_, *link)) {
        return std::move(*link);
    }
    // It is in another spelling, has been edited in this commit already, or has a cause.
    group.save();
    return load_reachable(group.transaction.db, code);
}

Result<Link> Links::edit_in(EditGroup& group, std::string_view code, const Edit& change) const {
    Transaction& transaction = group.transaction;
    Result<Link> before = load_editable(group, code);
    if (!before.ok()) {
        return before;
    }
    if (Refusal refusal = authorize(caller_, Needs::write, before->owner)) {
        return *refusal;
    }
    if (Refusal refusal = check_version(*before, if_match_)) {
        return *refusal;
    }
    Link after = *before;
    after.updated_at = transaction.now();
    if (Refusal refusal = change(after)) {
        return *refusal;
    }
    if (before->state == LinkState::damaged && after.state != LinkState::deleted) {
        return damaged_link(*before);
    }
    for (const Refusal& refusal : {settle_takedown(*before, after), settle_code(*before, after)}) {
        if (refusal) {
            return *refusal;
        }
    }
    const bool is_renamed = after.code != before->code;
    if (Refusal refusal = after.state == LinkState::deleted ? Refusal() : check_options(after, *before)) {
        return *refusal;
    }
    // The checks for these read other links.
    if (is_renamed || identity_of(after) != identity_of(*before) || may_close_cycle(after)) {
        group.save();
    }
    if (Refusal refusal = is_renamed ? check_rename(transaction, *before, after) : Refusal()) {
        return *refusal;
    }
    if (Refusal refusal = check_identity(transaction.db, *before, after)) {
        return *refusal;
    }
    if (Refusal refusal = check_chain(transaction, *before, after)) {
        return *refusal;
    }
    if (Refusal refusal = after.owner == before->owner ? Refusal() : admit_hand_over(transaction, after.owner)) {
        return *refusal;
    }
    // Clicks from the time without a limit count towards a new one.
    if (before->max_clicks == 0 && after.max_clicks > 0) {
        after.spent_clicks = std::max(after.spent_clicks, after.clicks());
    }
    transaction.note_edit(*before, after, *scope_.policy);
    if (is_renamed) {
        group.forget(*before);
        store_rename(transaction, *before, after);
    } else {
        group.change(std::move(*before), after, actor(), scope_.base_url);
    }
    return after;
}

// Deleting a link can make a cycle too, where a prefix takes over its address.
bool Links::may_close_cycle(const Link& after) const {
    return after.state == LinkState::deleted ? scope_.policy->charset == Charset::path
                                             : leads_to_own_site(after, scope_.site());
}

Refusal Links::check_chain(Transaction& transaction, const Link& before, const Link& after) const {
    if (!may_close_cycle(after)) {
        return {};
    }
    const OwnSite site = scope_.site();
    ChainCheck chains(transaction.db, transaction.now());
    Refusal refusal = chains.check(after, site);
    if (refusal && after.state == LinkState::deleted) {
        refusal =
            Problem{Error::conflict,
                    concat("another link would take over this address; change that first, since its ", refusal->detail)}
                .because("cycle");
    }
    // A change to the configuration may have closed a cycle, and its links must stay within reach.
    return refusal && !chains.check(before, site) ? refusal : Refusal();
}

}  // namespace shortlink
