#include "service/upkeep/folder.hpp"

#include "core/base/log.hpp"
#include "core/text/text.hpp"
#include "store/statistics/conversion.hpp"
#include "store/statistics/folding.hpp"
#include "store/tables/clicks/recent_clicks.hpp"

namespace shortlink {
namespace {

constexpr std::chrono::milliseconds folder_tick{500};
constexpr std::chrono::seconds look_while_unfolded{2};
constexpr std::chrono::seconds look_while_idle{10};

// Every transaction of the worker that holds the claim renews it.
constexpr std::chrono::seconds fold_claim_lifetime{10};
// On SQLite, all other writers wait for each transaction.
constexpr std::chrono::milliseconds pause_between_folds{20};
constexpr std::chrono::seconds conversion_log_pause{5};

class Folder {
public:
    Folder(Store& store, Threads& threads, std::function<bool()> leads)
        : store_(store), threads_(threads), leads_(std::move(leads)) {}

    bool operator()() {
        forget_unused_recent_clicks();
        if (current_instant() < look_at_ || !leads_()) {
            return false;
        }
        look_at_ = current_instant() + look_while_unfolded;
        const StatsHead head = store_.run(Purpose::general, read_stats_head);
        const bool converts = head.folded.conversion != Conversion::done;
        if (!converts && head.unfolded_bytes() == 0) {
            look_at_ = current_instant() + look_while_idle;
        } else if ((converts || store_.run(Purpose::general, is_fold_due, head)) && claim(head.folded)) {
            converts ? convert() : fold_up_to(head.uploaded.position);
            release();
        }
        return false;
    }

private:
    bool claim(const FoldHead& head) {
        const PreciseTime now = current_precise_time();
        return std::chrono::abs(now - head.claimed_at) > fold_claim_lifetime &&
               store_.run(Purpose::general, change_fold_claim, head, now);
    }

    void release() {
        store_.run(Purpose::general,
                   [](Connection& db) { change_fold_claim(db, read_stats_head(db).folded, PreciseTime()); });
    }

    void fold_up_to(Position last) {
        while (store_.run(Purpose::general, fold_once, last) && threads_.sleep_for(pause_between_folds)) {
        }
    }

    void convert() {
        for (Instant log_at; threads_.sleep_for(pause_between_folds);) {
            if (current_instant() >= log_at) {
                log(Severity::warning,
                    "migrating the statistics of 1.0.0: " + store_.run(Purpose::general, describe_conversion));
                if (const StatsHead head = store_.run(Purpose::general, read_stats_head);
                    store_.run(Purpose::general, is_fold_due, head)) {
                    fold_up_to(head.uploaded.position);
                }
                log_at = current_instant() + conversion_log_pause;
            }
            if (!store_.run(Purpose::general, convert_some_statistics)) {
                return log(Severity::warning, "migrating the statistics of 1.0.0: done");
            }
        }
    }

    Store& store_;
    Threads& threads_;
    std::function<bool()> leads_;
    Instant look_at_;
};

}  // namespace

void start_folder(Store& store, Threads& threads, std::function<bool()> leads) {
    threads.repeat("sl-fold", folder_tick, Folder(store, threads, std::move(leads)));
}

}  // namespace shortlink
