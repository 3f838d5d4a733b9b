// The part of Links that gives a link another code.
#include "core/link/any_case.hpp"
#include "service/commit/link_change.hpp"
#include "service/commit/used_codes.hpp"
#include "service/links/links.hpp"
#include "store/tables/links/link_table.hpp"
#include "store/tables/links/spellings.hpp"

namespace shortlink {
namespace {

// The links that would keep another from having the key.
std::vector<Link> load_rivals(Connection& db, const std::string& key, bool ignores_case) {
    const std::vector<std::string> keys = ignores_case ? Spellings(db, {&key, 1}).of(key) : std::vector{key};
    std::vector<Link> rivals;
    for (auto& [found, link] : load_links(db, keys)) {
        rivals.push_back(std::move(link));
    }
    return rivals;
}

}  // namespace

Refusal Links::settle_code(const Link& before, Link& after) const {
    if (after.code == before.code) {
        return {};
    }
    Refusal refusal = check_code(after.code);
    if (scope_.policy->ignore_case && folded_key(after.key()) == folded_key(before.key())) {
        after.code = before.code;
        return {};
    }
    return refusal;
}

Refusal Links::check_rename(Transaction& transaction, const Link& before, const Link& after) const {
    // Handing a link to somebody must not be a way to their deleted codes.
    const std::string& owner = caller_.admin ? after.owner : before.owner;
    for (const Link& rival : load_rivals(transaction.db, after.key(), scope_.policy->ignore_case)) {
        if (Refusal refusal = check_reclaim(transaction.db, rival, owner, caller_.admin)) {
            return refusal;
        }
    }
    const Refusal refusal = check_chain(transaction, before, tombstone_of(before, transaction.now()));
    return refusal ? refusal : check_statistics_can_move(transaction.db);
}

void Links::store_rename(Transaction& transaction, const Link& before, const Link& after) const {
    Link left_behind = tombstone_of(before, transaction.now());
    left_behind.is_released = left_behind.is_released && !overrules_owner(before);
    clear_codes(transaction, load_rivals(transaction.db, after.key(), scope_.policy->ignore_case));
    store_link_rename(transaction, before, after, left_behind, actor(), scope_.base_url);
}

}  // namespace shortlink
