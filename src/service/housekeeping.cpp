#include "service/housekeeping.hpp"

#include <algorithm>

#include "service/bloom_builder.hpp"
#include "store/change_log.hpp"
#include "store/repeat_tables.hpp"

namespace shortlink {
namespace {

constexpr std::size_t prune_batch = 1000;
constexpr std::chrono::hours receipt_lifetime{24};
constexpr std::chrono::seconds server_probe_pause{3};

}  // namespace

void start_housekeeping(Node& node) {
    const auto pause = std::clamp<std::chrono::milliseconds>(node.settings.log_retention / 2, std::chrono::seconds(1),
                                                             std::chrono::minutes(1));
    node.threads.repeat("sl-prune", pause, [&node] {
        return node.store.read(Purpose::general, [&](Connection& db) {
            const PreciseTime now = current_precise_time();
            const bool more_entries = prune_log(db, position_at(now - node.settings.log_retention), prune_batch);
            return prune_receipts(db, whole_seconds(now - receipt_lifetime), prune_batch) || more_entries;
        });
    });
    if (node.settings.store.mysql) {
        node.threads.repeat("sl-probe", server_probe_pause, [&node] {
            node.store.probe_servers();
            return false;
        });
    }
    start_bloom_builder(node);
}

}  // namespace shortlink
