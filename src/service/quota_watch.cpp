#include "service/quota_watch.hpp"

#include "store/key_table.hpp"

namespace shortlink {

void QuotaWatch::start() {
    node_.threads.repeat("sl-quotas", std::chrono::seconds(1), [this] {
        if (!node_.zone.freshness().store_is_down()) {
            refresh();
        }
        return false;
    });
}

void QuotaWatch::refresh() {
    if (const Position version = node_.zone.freshness().access_version(); version != checked_version_) {
        any_quota_ = node_.store.read(Purpose::general, has_redirect_quotas);
        checked_version_ = version;
    }
    if (any_quota_) {
        SpentQuotas spent =
            node_.store.read(Purpose::general, [](Connection& db) { return load_spent_quotas(db, current_time()); });
        node_.loop.post([this, spent = std::move(spent)]() mutable { spent_ = std::move(spent); });
    }
}

}  // namespace shortlink
