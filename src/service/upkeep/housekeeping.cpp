#include "service/upkeep/housekeeping.hpp"

#include <algorithm>

#include "store/tables/accounts/key_table.hpp"
#include "store/tables/accounts/usage_table.hpp"
#include "store/tables/clicks/click_tables.hpp"
#include "store/tables/history/event_lists.hpp"
#include "store/tables/history/kept_links.hpp"
#include "store/tables/history/renames.hpp"
#include "store/tables/links/repeat_tables.hpp"
#include "store/tables/log/log_pruning.hpp"
#include "store/tables/log/store_time.hpp"

namespace shortlink {
namespace {

constexpr std::size_t prune_batch = 1000;
constexpr std::size_t click_prune_batch = 2000;
constexpr std::chrono::hours receipt_lifetime{24};
// Late clicks, repeated requests and messages that wait for a webhook still name a link by its old code.
constexpr std::chrono::seconds least_rename_age = std::chrono::days(30);
constexpr std::chrono::seconds server_probe_pause{3};
constexpr std::chrono::seconds tending_pause{1};

std::chrono::seconds pause_for(PurgeAge age) {
    return std::clamp<std::chrono::seconds>(age.value_or(for_ever) / 2, std::chrono::seconds(1),
                                            std::chrono::minutes(1));
}

// Each of these deletes one batch, and is true if there may be more.

bool prune_log_and_receipts(Connection& db, const Retention& retention) {
    const std::chrono::seconds age = retention.ages_in_force(db).change_log.value_or(default_change_log_age);
    const PreciseTime now = read_store_time(db);
    const bool more_entries = deletes(age) && prune_log(db, now, age, prune_batch);
    return prune_receipts(db, whole_seconds(now - receipt_lifetime), prune_batch) || more_entries;
}

bool prune_clicks(Connection& db, const Retention& retention) {
    const std::chrono::seconds age = retention.ages_in_force(db).click_log.value_or(default_click_log_age);
    const PreciseTime now = read_store_time(db);
    const bool more_clicks = deletes(age) && prune_logged_clicks(db, now - age, click_prune_batch);
    return prune_file_receipts(db, whole_seconds(now), click_prune_batch) || more_clicks;
}

bool prune_history(Connection& db, const Retention& retention) {
    const PurgeAge age = retention.ages_in_force(db).history;
    if (!deletes(age)) {
        return false;
    }
    const PreciseTime now = read_store_time(db);
    const bool more_events = prune_events(db, now - *age, prune_batch);
    const bool more_renames = prune_renames(db, now - std::max(*age, least_rename_age), prune_batch);
    return prune_kept_links(db, now - *age, prune_batch) || more_events || more_renames;
}

bool prune_accounts(Connection& db, const Retention& /*retention*/) {
    const Time before = whole_seconds(read_store_time(db)) - std::chrono::hours(1);
    const bool more_logins = prune_logins(db, before, prune_batch);
    return prune_usage(db, before, prune_batch) || more_logins;
}

}  // namespace

void start_housekeeping(const Settings& settings, const Retention& retention, Store& store, Threads& threads) {
    const auto prune = [&](const char* name, std::chrono::milliseconds pause,
                           bool (*step)(Connection&, const Retention&)) {
        threads.repeat(name, pause, [&retention, &store, step] {
            return retention.leads() && store.run(Purpose::general, step, retention);
        });
    };
    prune("sl-prune", pause_for(settings.purge.change_log), prune_log_and_receipts);
    prune("sl-click-prune", pause_for(settings.purge.click_log), prune_clicks);
    prune("sl-logins", std::chrono::minutes(10), prune_accounts);
    if (deletes(settings.purge.history)) {
        prune("sl-history", pause_for(settings.purge.history), prune_history);
    }
    if (settings.store.mysql) {
        threads.repeat("sl-probe", server_probe_pause, [&retention, &store] {
            if (retention.leads()) {
                store.probe_servers();
            }
            return false;
        });
        threads.repeat("sl-connections", tending_pause, [&store] {
            store.tend_connections();
            return false;
        });
    }
}

}  // namespace shortlink
