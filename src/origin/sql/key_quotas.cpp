#include "origin/sql/key_quotas.hpp"

#include <set>
#include <vector>

#include "store/tables/accounts/quota_table.hpp"

namespace shortlink {

void KeyQuotas::learn(Connection& db, const LinksByKey& links) {
    std::set<std::int64_t> unknown;
    std::unique_lock lock(mutex_);
    for (const auto& [key, link] : links) {
        if (link.key_id != 0 && !known_.contains(link.key_id)) {
            unknown.insert(link.key_id);
        }
    }
    lock.unlock();
    if (unknown.empty()) {
        return;
    }
    std::map<std::int64_t, Quota> quotas = load_quotas(db, std::vector(unknown.begin(), unknown.end()));
    lock.lock();
    for (const std::int64_t id : unknown) {
        known_[id] = {quotas[id].redirects.value_or(0), static_cast<std::uint8_t>(quotas[id].period)};
    }
}

RedirectQuota KeyQuotas::of(const Link& link) {
    if (link.key_id == 0) {
        return {};
    }
    const std::lock_guard lock(mutex_);
    return known_.at(link.key_id);
}

}  // namespace shortlink
