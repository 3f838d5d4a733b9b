#include "service/upkeep/purge.hpp"

#include <algorithm>

#include "core/link/purge_rules.hpp"
#include "service/commit/link_change.hpp"
#include "store/tables/links/link_table.hpp"
#include "store/tables/links/purge_queries.hpp"
#include "store/tables/log/store_time.hpp"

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
    // What could not be read may be the very thing that keeps it.
    if (link.state == LinkState::damaged) {
        return;
    }
    store_link_change(transaction, link, tombstone_of(link, transaction.now()), {});
}

// An import keeps a link's old times, and notes its arrival as `last_used`. Its age counts from then at the earliest.
void settle_expiry(Transaction& transaction, const Link& link, Time last_used, Time cutoff) {
    if (!dies_at_expiry(link)) {
        return;
    }
    const Time dead_since = std::max(lapsed_at(link), last_used);
    if (dead_since <= cutoff) {
        purge_link(transaction, link);
    } else {
        remember_expiry(transaction.db, {dead_since, link.key()});
    }
}

// True if there may be more.
bool purge_expired(const PurgeParts& parts) {
    Time cutoff;
    const std::vector<Expiry> expiries = parts.store.run(Purpose::general, [&](Connection& db) {
        const std::chrono::seconds age = parts.retention.ages_in_force(db).expired.value_or(for_ever);
        if (!deletes(age)) {
            return std::vector<Expiry>();
        }
        cutoff = whole_seconds(read_store_time(db)) - age;
        return find_expiries(db, cutoff, purge_batch);
    });
    if (expiries.empty()) {
        return false;
    }
    std::vector<std::string> keys;
    for (const Expiry& expiry : expiries) {
        keys.push_back(expiry.key);
    }
    parts.committer.commit([&](Transaction& transaction) {
        auto last_uses = load_last_clicks(transaction.db, keys);
        // Or the links that stay would fill every batch.
        for (const Expiry& expiry : expiries) {
            forget_expiry(transaction.db, expiry);
        }
        for (const auto& [key, link] : load_links(transaction.db, keys)) {
            settle_expiry(transaction, link, last_uses[key], cutoff);
        }
    });
    return expiries.size() == purge_batch && parts.threads.sleep_for(purge_batch_pause);
}

// No index says which links are idle, since every click would have to update it. So the nodes walk the table.
class IdlePurge {
public:
    explicit IdlePurge(const PurgeParts& parts) : parts_(parts) {}

    // True if the walk goes on.
    bool operator()() {
        const std::chrono::milliseconds in_contact = time_in_contact();
        if (!parts_.retention.leads()) {
            return false;
        }
        Time cutoff;
        const WalkStep step = parts_.store.run(Purpose::general, [&](Connection& db) {
            const std::chrono::seconds age = parts_.retention.ages_in_force(db).idle.value_or(for_ever);
            const std::chrono::seconds allowance = click_allowance(age);
            // After a start or an outage, the spools may hold clicks of any age. They get time to arrive.
            if (!deletes(age) || in_contact < std::min<std::chrono::seconds>(allowance, std::chrono::minutes(30))) {
                return WalkStep();
            }
            cutoff = whole_seconds(read_store_time(db)) - age - allowance;
            return has_unnoted_visits(db, cutoff) ? WalkStep() : claim_step(db, cutoff, allowance);
        });
        for_each_chunk(std::span(step.untouched), purge_batch, [&](std::span<const std::string> keys) {
            if (parts_.threads.sleep_for(purge_batch_pause)) {
                parts_.committer.commit([&](Transaction& transaction) { purge_idle(transaction, keys, cutoff); });
            }
        });
        return !step.last_key.empty() && parts_.threads.sleep_for(walk_step_pause);
    }

private:
    std::chrono::milliseconds time_in_contact() {
        const Instant now = current_instant();
        if (!parts_.freshness.is_current(now)) {
            in_contact_since_ = now;
        }
        return now - in_contact_since_;
    }

    static bool has_unnoted_visits(Connection& db, Time since) {
        const std::string key(any_link_key);
        return load_last_clicks(db, {&key, 1})[key] > since;
    }

    // Empty if no step is due, or another worker has taken it.
    static WalkStep claim_step(Connection& db, Time cutoff, std::chrono::seconds allowance) {
        const Walk walk = read_walk(db);
        const PreciseTime now = current_precise_time();
        const std::chrono::milliseconds rest = walk.last_key.empty() ? allowance / 4 : walk_step_pause;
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

    PurgeParts parts_;
    Instant in_contact_since_ = current_instant();
};

}  // namespace

void start_purge(const PurgeAges& stated, const PurgeParts& parts) {
    if (const std::chrono::seconds age = stated.expired.value_or(for_ever); deletes(age)) {
        parts.threads.repeat("sl-purge", purge_pause(age),
                             [parts] { return parts.retention.leads() && purge_expired(parts); });
    }
    if (const std::chrono::seconds age = stated.idle.value_or(for_ever); deletes(age)) {
        parts.threads.repeat("sl-idle", purge_pause(age), IdlePurge(parts));
    }
}

}  // namespace shortlink
