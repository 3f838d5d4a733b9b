// The part of Links that undoes a deletion or makes it final, and that says who may.
#include <algorithm>
#include <array>

#include "core/fields/version.hpp"
#include "core/text/escapes.hpp"
#include "core/text/text.hpp"
#include "service/access/permission.hpp"
#include "service/commit/edit_group.hpp"
#include "service/commit/link_change.hpp"
#include "service/commit/used_codes.hpp"
#include "service/links/links.hpp"
#include "store/tables/clicks/link_stats.hpp"
#include "store/tables/history/kept_links.hpp"
#include "store/tables/history/renames.hpp"
#include "store/tables/links/link_table.hpp"

namespace shortlink {
namespace {

// A link with statistics takes about 30 statements, for which other writers wait.
constexpr std::size_t links_erased_in_one_commit = 50;

Problem taken_down_by_admin(const Link& link) {
    return Problem{Error::forbidden,
                   concat("an admin took the link ", quote(link.code), " down, so only an admin can bring it back")}
        .because("taken_down", {{"code", link.code}});
}

}  // namespace

bool Links::overrules_owner(const Link& link) const {
    return caller_.admin && link.owner != actor() && !caller_.teams.contains(link.owner);
}

Refusal Links::settle_takedown(const Link& before, Link& after) const {
    if (after.state == LinkState::deleted) {
        after.is_released = after.is_released && !overrules_owner(before);
        return {};
    }
    if (after.state == LinkState::enabled && before.taken_down && !caller_.admin) {
        return taken_down_by_admin(before);
    }
    const bool is_asked = after.taken_down || before.state == LinkState::enabled;
    after.taken_down =
        after.state == LinkState::disabled && (before.taken_down || (is_asked && overrules_owner(before)));
    return {};
}

Result<Link> Links::undelete(std::string_view code) {
    std::optional<Result<Link>> outcome;
    parts_.committer.commit([&](Transaction& transaction) { outcome = undelete_in(transaction, code); });
    return std::move(*outcome);
}

Result<Link> Links::undelete_in(Transaction& transaction, std::string_view code) const {
    Result<Link> tombstone = load_reachable(transaction.db, code, Deleted::included);
    if (Refusal refusal = tombstone.ok() ? authorize(caller_, Needs::write, tombstone->owner) : tombstone.problem()) {
        return *refusal;
    }
    if (tombstone->state != LinkState::deleted) {
        return Problem{Error::conflict, concat("the link ", quote(tombstone->code), " is not deleted")}.because(
            "not_deleted");
    }
    const Result<DeletedLink> kept = load_kept(transaction.db, *tombstone);
    if (!kept.ok()) {
        return kept.problem();
    }
    if (!kept->is_whole()) {
        return Problem{Error::gone, concat("nothing was kept of the link ", quote(tombstone->code),
                                           ", since 1.0.0 deleted it, it was imported as deleted, or it was damaged")}
            .because("nothing_kept");
    }
    if (!tombstone->is_released && !caller_.admin) {
        return taken_down_by_admin(*tombstone);
    }
    Link link = kept->link;
    // A visit may have spent a click while the link was being deleted.
    link.spent_clicks = tombstone->spent_clicks;
    for (const Refusal& refusal : {check_unconfigured(link.code), check_chain(transaction, *tombstone, link)}) {
        if (refusal) {
            return *refusal;
        }
    }
    load_clicks(transaction.db, std::array{&link});
    store_link_change(transaction, *tombstone, link, actor(), scope_.base_url);
    // Or a purge would take it again at once.
    note_use(transaction.db, std::array{link.key()}, transaction.now());
    return link;
}

std::vector<Refusal> Links::erase_all(const std::vector<std::string>& codes, bool frees) {
    std::vector<Refusal> refusals;
    std::vector<HeldCode> erased;
    for_each_chunk(std::span(codes), links_erased_in_one_commit, [&](std::span<const std::string> chunk) {
        parts_.store.run(Purpose::general, [&](Connection& db) { prepare_to_erase(db, chunk); });
        const std::size_t done = refusals.size();
        std::vector<HeldCode> held;
        parts_.committer.commit([&](Transaction& transaction) {
            refusals.resize(done);
            std::vector<Link> tombstones;
            for (const std::string& code : chunk) {
                const Result<Link> buried = bury_for_good(transaction, code);
                refusals.push_back(buried.ok() ? Refusal() : buried.problem());
                if (buried.ok() && std::ranges::count(tombstones, buried->code, &Link::code) == 0) {
                    tombstones.push_back(*buried);
                }
            }
            held = erase_deleted_links(transaction, tombstones, frees, actor());
        });
        std::ranges::move(held, std::back_inserter(erased));
    });
    parts_.store.run(Purpose::general, forget_erased_links, erased);
    return refusals;
}

Result<Link> Links::load_erasable(Connection& db, std::string_view code) const {
    Result<Link> link = load_reachable(db, code, Deleted::included);
    if (Refusal refusal = link.ok() ? authorize(caller_, Needs::write, link->owner) : link.problem()) {
        return *refusal;
    }
    if (Refusal refusal = check_version(*link, if_match_)) {
        return *refusal;
    }
    if (Refusal refusal = check_statistics_can_move(db)) {
        return *refusal;
    }
    return link;
}

// A rename that was interrupted has left logged clicks under the old code.
void Links::prepare_to_erase(Connection& db, std::span<const std::string> codes) const {
    for (const std::string& code : codes) {
        if (const Result<Link> link = load_erasable(db, code); link.ok()) {
            gather_logged_clicks(db, *link);
        }
    }
}

Result<Link> Links::bury_for_good(Transaction& transaction, std::string_view code) const {
    Result<Link> link = load_erasable(transaction.db, code);
    if (link.ok() && link->state != LinkState::deleted) {
        EditGroup alone(transaction, {});
        link = edit_in(alone, code, bury);
        alone.save();
        return link;
    }
    if (link.ok() && overrules_owner(*link)) {
        link->is_released = false;
    }
    return link;
}

}  // namespace shortlink
