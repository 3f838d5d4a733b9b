#include "service/commit/used_codes.hpp"

#include <algorithm>
#include <iterator>
#include <map>

#include "core/text/escapes.hpp"
#include "core/text/text.hpp"
#include "service/reuse/reuse_keys.hpp"
#include "store/statistics/link_moves.hpp"
#include "store/tables/clicks/recent_clicks.hpp"
#include "store/tables/history/kept_links.hpp"
#include "store/tables/history/renames.hpp"
#include "store/tables/links/link_table.hpp"
#include "store/tables/links/repeat_tables.hpp"
#include "store/tables/webhooks/message_queue.hpp"
#include "store/tables/webhooks/webhook_table.hpp"

namespace shortlink {
namespace {

// What is left of some links once their tombstones are removed.
struct RemovedLinks {
    std::vector<std::string> keys;
    std::vector<Link> links;  // As they were, where that is known.
};

RemovedLinks remove_deleted_links(Transaction& transaction, std::span<const Link> tombstones) {
    RemovedLinks removed;
    std::map<std::string, std::vector<std::string>> codes_by_space;
    for (const Link& tombstone : tombstones) {
        removed.keys.push_back(tombstone.key());
        codes_by_space[tombstone.space].push_back(tombstone.code);
        transaction.announce({Change::Kind::edited, tombstone.key()});
    }
    const auto kept = load_kept_links(transaction.db, removed.keys);
    for (const Link& tombstone : tombstones) {
        const auto found = kept.find(tombstone.key());
        removed.links.push_back(found == kept.end() ? tombstone : found->second.link);
    }
    drop_kept_links(transaction.db, removed.keys);
    remove_tombstones(transaction.db, tombstones);
    for (const auto& [space, codes] : codes_by_space) {
        forget_renames_to(transaction.db, space, codes);
    }
    transaction.save_events();
    return removed;
}

}  // namespace

Problem code_taken_by(const Link& holder) {
    const bool is_deleted = holder.state == LinkState::deleted;
    return Problem{Error::code_taken,
                   concat("the code ", quote(holder.code),
                          is_deleted ? " belonged to a deleted link, and stays its owner's unless an admin frees it"
                                     : " is taken"),
                   "code"}
        .because(is_deleted ? "code_was_deleted" : "code_taken", {{"code", holder.code}});
}

Refusal check_reclaim(Connection& db, const Link& holder, const std::string& owner, bool is_admin) {
    if (holder.state != LinkState::deleted || owner.empty() || holder.owner != owner) {
        return code_taken_by(holder);
    }
    if (!holder.is_released && !is_admin) {
        return Problem{Error::code_taken,
                       concat("the code ", quote(holder.code), " belonged to a deleted link that an admin took down,",
                              " or whose deletion is not on record; only an admin can use it again"),
                       "code"}
            .because("code_taken_down", {{"code", holder.code}});
    }
    return check_statistics_can_move(db);
}

Refusal check_statistics_can_move(Connection& db) {
    if (are_statistics_converted(db)) {
        return {};
    }
    return Problem{Error::unavailable,
                   "the statistics of 1.0.0 are still being migrated; the error log shows the progress",
                   {},
                   std::chrono::seconds(1)};
}

void clear_codes(Transaction& transaction, std::span<const Link> tombstones) {
    if (tombstones.empty()) {
        return;
    }
    StatisticsLock statistics = StatisticsLock::for_writer(transaction.db);
    const RemovedLinks removed = remove_deleted_links(transaction, tombstones);
    statistics.detach(removed.links);
    retire_link_events(transaction.db, removed.keys);
}

std::vector<HeldCode> erase_deleted_links(Transaction& transaction, std::span<const Link> tombstones, bool frees,
                                          const std::string& actor) {
    if (tombstones.empty()) {
        return {};
    }
    StatisticsLock statistics = StatisticsLock::for_writer(transaction.db);
    std::vector<HeldCode> codes;
    for (const Link& tombstone : tombstones) {
        std::ranges::move(load_former_codes(transaction.db, tombstone), std::back_inserter(codes));
    }
    const RemovedLinks removed = remove_deleted_links(transaction, tombstones);
    statistics.erase(removed.links);
    delete_link_events(transaction.db, removed.keys);
    for (const Link& link : removed.links) {
        codes.push_back({link.key(), link.created_at, statistics.time()});
    }
    for (const Link& tombstone : tombstones) {
        if (!frees) {
            insert_bare_tombstone(transaction.db, tombstone, transaction.now());
        }
        transaction.record({std::string(link_erased_type), actor, link_key(tombstone.space, {})});
        transaction.outbox().tell_of_erasure(tombstone, actor);
    }
    return codes;
}

void forget_erased_links(Connection& db, std::span<const HeldCode> codes) {
    drop_counts_of_links(db, load_webhooks(db), codes);
    forget_receipts(db, codes);
    withdraw_offers(db, codes);
}

}  // namespace shortlink
