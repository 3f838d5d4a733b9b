#include "service/upkeep/store_watch.hpp"

#include <algorithm>
#include <string>
#include <utility>
#include <vector>

#include "cache/condition_table.hpp"
#include "core/text/text.hpp"
#include "store/tables/log/transaction.hpp"

namespace shortlink {
namespace {

constexpr std::chrono::seconds write_watch_pause{1};
constexpr std::chrono::seconds write_probe_pause{3};
// Together they take more room than a create does, so a disk that is all but full does not pass.
constexpr int commits_that_prove_room = 16;

// A standby is expected to be read-only and to lag, and all servers to be empty at the first start.
std::string objections_to(std::span<const ServerReport> reports) {
    const bool has_store = std::ranges::any_of(reports, &ServerReport::has_all_seen);
    std::vector<std::string> objections;
    for (const ServerReport& report : reports) {
        if (!report.connection || (has_store && !report.connection->is_read_only() && !report.objection.empty())) {
            objections.push_back(report.objection);
        }
    }
    return join(objections, "; ");
}

class WriteWatch {
public:
    WriteWatch(Store& store, Zone& zone)
        : store_(store), freshness_(zone.freshness()), conditions_(zone.conditions()) {}

    void tick() {
        // While commits arrive, a probe would only wait in line with them.
        const Instant now = current_instant();
        if (const Position head = freshness_.head(); std::exchange(head_, head) != head) {
            next_probe_ = now + write_probe_pause;
        }
        const bool is_failing = conditions_.holds(Condition::writes_failing);
        if (freshness_.lead().is_mine() && freshness_.contact() == Contact::following &&
            (is_failing || now >= next_probe_)) {
            next_probe_ = now + write_probe_pause;
            probe(is_failing);
        }
    }

private:
    void probe(bool is_failing) {
        try {
            store_.probe_writes();
            for (int commits = 0; is_failing && commits < commits_that_prove_room; ++commits) {
                store_.transact(Purpose::spend, [](Connection& db) { append_to_log(db, Transaction(db).entry()); });
            }
        } catch (const StoreError& error) {
            if (error.kind() != StoreError::Kind::rejected) {
                // One failure may be the start of an outage. A second comes only after polls that succeeded.
                if (std::exchange(has_failed_, true) && !freshness_.store_is_down()) {
                    conditions_.raise(Condition::writes_failing, error.what());
                }
                return;
            }
        }
        has_failed_ = false;
        if (is_failing) {
            conditions_.clear(Condition::writes_failing);
        }
    }

    Store& store_;
    const Freshness& freshness_;
    Conditions& conditions_;
    Position head_ = 0;
    Instant next_probe_;
    bool has_failed_ = false;
};

}  // namespace

Store::Hooks with_reporting(Store::Hooks hooks, Zone& zone) {
    Conditions& conditions = zone.conditions();
    hooks.on_error = [&](const StoreError& error) {
        zone.counters().add(Counter::store_errors);
        // The next poll that succeeds ends it.
        const Freshness& freshness = zone.freshness();
        if (error.kind() == StoreError::Kind::denied && (freshness.cursor() == 0 || freshness.store_is_down())) {
            conditions.raise(Condition::store_refuses, error.what());
        }
        if (error.kind() == StoreError::Kind::unwritable) {
            conditions.raise(Condition::writes_failing, error.what());
        }
    };
    hooks.servers.on_probe = [&](std::span<const ServerReport> reports) {
        conditions.report(Condition::server_down, objections_to(reports));
    };
    hooks.servers.on_replica = [&](std::string_view objection) {
        conditions.report(Condition::replica_down, objection);
    };
    hooks.servers.on_failover = [&] { zone.counters().add(Counter::failovers); };
    return hooks;
}

void start_write_watch(Store& store, Zone& zone, Threads& threads) {
    threads.repeat("sl-write-watch", write_watch_pause, [watch = WriteWatch(store, zone)]() mutable {
        watch.tick();
        return false;
    });
}

}  // namespace shortlink
