#include "service/reuse/reuse_rule.hpp"

#include <algorithm>

#include "service/fleet/redirect_quotas.hpp"
#include "store/tables/accounts/quota_table.hpp"
#include "store/tables/accounts/usage_table.hpp"

namespace shortlink {
namespace {

// Whether both send the same visitors to the same place, from now on and for as long.
bool redirect_alike(const LinkOptions& a, const LinkOptions& b, Time now) {
    const auto start = [&](const LinkOptions& link) { return std::max(link.starts_at.value_or(now), now); };
    return a.url == b.url && a.rules == b.rules && start(a) == start(b) && a.expires_at == b.expires_at &&
           a.password_hash == b.password_hash && a.viewers == b.viewers && a.confirm == b.confirm;
}

// The order of tags and of viewers means nothing.
bool are_same_settings(LinkOptions a, const LinkOptions& b) {
    if (!std::ranges::is_permutation(a.tags, b.tags) || !std::ranges::is_permutation(a.viewers, b.viewers)) {
        return false;
    }
    a.tags = b.tags;
    a.viewers = b.viewers;
    return a == b;
}

}  // namespace

bool ReuseRule::allows(const Draft& draft, const Link& existing) {
    const LinkOptions& wanted = draft.link;
    // Two recipients of one limited link would spend each other's clicks.
    if (wanted.max_clicks > 0 || existing.max_clicks > 0) {
        return false;
    }
    const bool fits =
        draft.reuse == Reuse::same_url ? redirect_alike(wanted, existing, now_) : are_same_settings(wanted, existing);
    return fits && existing.owner == draft.link.owner && existing.is_live(now_) &&
           !has_spent_redirects(existing.key_id);
}

bool ReuseRule::has_spent_redirects(std::int64_t key_id) {
    const auto [entry, is_new] = spent_.try_emplace(key_id, false);
    const Quota quota = is_new && key_id != 0 ? load_quota(db_, key_id) : Quota();
    if (quota.redirects) {
        const Time end = end_of(quota.period, now_);
        // The node's own count is seconds ahead of the store's.
        RedirectQuotas counts(zone_);
        counts.learn({{key_id, {end, load_balance(db_, key_id, quota, now_).redirects, *quota.redirects}}}, now_);
        entry->second = counts.wait({key_id}, now_, current_instant()).count() > 0;
    }
    return entry->second;
}

}  // namespace shortlink
