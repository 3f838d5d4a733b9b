#include "service/purge.hpp"

#include <algorithm>

#include "core/purge_rules.hpp"
#include "service/committer.hpp"
#include "store/link_table.hpp"
#include "store/purge_queries.hpp"

namespace shortlink {
namespace {

// A batch holds up all other writers, who then get a turn.
constexpr std::size_t purge_batch = 25;
constexpr std::chrono::milliseconds purge_batch_pause{50};

// For all nodes together.
constexpr std::size_t links_per_walk_step = 1000;
constexpr std::chrono::milliseconds walk_step_pause{200};

std::chrono::seconds purge_pause(std::chrono::seconds age) {
    return std::clamp<std::chrono::seconds>(age / 10, std::chrono::seconds(1), std::chrono::minutes(1));
}

void purge_link(Transaction& transaction, const Link& link) {
    update_link(transaction.db, link, tombstone_of(link, transaction.now()));
    transaction.announce({Change::Kind::edited, link.key()});
}

// True if there may be more.
bool purge_expired(Node& node, std::chrono::seconds age) {
    Time cutoff;
    const std::vector<Expiry> expiries = node.store.read(Purpose::general, [&](Connection& db) {
        cutoff = agreed_time(db) - age;
        return find_expiries(db, cutoff, purge_batch);
    });
    if (expiries.empty()) {
        return false;
    }
    std::vector<std::string> keys;
    for (const Expiry& expiry : expiries) {
        keys.push_back(expiry.key);
    }
    node.committer->commit([&](Transaction& transaction) {
        LinksByKey links = load_links(transaction.db, keys);
        for (const Expiry& expiry : expiries) {
            const Link& link = links[expiry.key];
            if (is_dead_since(link, cutoff) && lapsed_at(link) == expiry.time) {
                purge_link(transaction, link);
            } else {
                // Or the links that stay would fill every batch.
                forget_expiry(transaction.db, expiry);
            }
        }
    });
    return expiries.size() == purge_batch && node.threads.sleep_for(purge_batch_pause);
}

// No index says which links are idle, since every click would have to update it. So the nodes walk the table.
class IdlePurge {
public:
    IdlePurge(Node& node, std::chrono::seconds age) : node_(node), age_(age) {}

    // True if the walk goes on.
    bool operator()() {
        if (!has_settled()) {
            return false;
        }
        Time cutoff;
        const WalkStep step = node_.store.read(Purpose::general, [&](Connection& db) {
            cutoff = agreed_time(db) - age_ - click_allowance(age_);
            return claim_step(db, cutoff);
        });
        for_each_chunk(std::span(step.untouched), purge_batch, [&](std::span<const std::string> keys) {
            if (node_.threads.sleep_for(purge_batch_pause)) {
                node_.committer->commit([&](Transaction& transaction) { purge_idle(transaction, keys, cutoff); });
            }
        });
        return !step.last_key.empty() && node_.threads.sleep_for(walk_step_pause);
    }

private:
    // After a start or an outage, the spools may hold clicks of any age. They get time to arrive.
    bool has_settled() {
        const Instant now = current_instant();
        if (!node_.zone.freshness().is_current(now)) {
            in_contact_since_ = now;
        }
        return now - in_contact_since_ >=
               std::min<std::chrono::seconds>(click_allowance(age_), std::chrono::minutes(30));
    }

    // Empty if no step is due, or another worker has taken it.
    WalkStep claim_step(Connection& db, Time cutoff) const {
        const Walk walk = read_walk(db);
        const PreciseTime now = current_precise_time();
        const std::chrono::milliseconds rest = walk.last_key.empty() ? click_allowance(age_) / 4 : walk_step_pause;
        // A step that seems to lie far ahead was made by a wrong clock.
        if (std::chrono::abs(now - walk.stepped_at) < rest) {
            return {};
        }
        WalkStep step = find_untouched(db, walk.last_key, cutoff, links_per_walk_step);
        return move_walk(db, walk, {step.last_key, now}) ? step : WalkStep();
    }

    static void purge_idle(Transaction& transaction, std::span<const std::string> keys, Time cutoff) {
        auto last_clicks = load_last_clicks(transaction.db, keys);
        for (const auto& [key, link] : load_links(transaction.db, keys)) {
            if (is_idle_since(link, last_clicks[key], cutoff)) {
                purge_link(transaction, link);
            }
        }
    }

    Node& node_;
    std::chrono::seconds age_;
    Instant in_contact_since_ = current_instant();
};

}  // namespace

void start_purge(Node& node) {
    if (const auto age = node.settings.purge.expired) {
        node.threads.repeat("sl-purge", purge_pause(*age), [&node, age] { return purge_expired(node, *age); });
    }
    if (const auto age = node.settings.purge.idle) {
        node.threads.repeat("sl-idle", purge_pause(*age), IdlePurge(node, *age));
    }
}

}  // namespace shortlink
