#include "service/commit/quota_ledger.hpp"

#include <vector>

#include "core/text/text.hpp"
#include "store/tables/accounts/quota_table.hpp"
#include "store/tables/accounts/usage_table.hpp"

namespace shortlink {

Refusal QuotaLedger::spend_create(Connection& db, std::span<const std::int64_t> holders, Time now) {
    for (const std::int64_t holder : holders) {
        Entry& entry = entries_[holder];
        if (!entry.stored) {
            entry.stored = load_balance(db, holder, load_quota(db, holder), now);
            entry.period_end = end_of(entry.stored->quota.period, now);
        }
        const Quota& quota = entry.stored->quota;
        if (quota.creates && entry.stored->creates + entry.added >= *quota.creates) {
            const std::string until = format_time(entry.period_end);
            return Problem{
                Error::too_many_requests,
                concat(is_owner_quota_id(holder) ? "the user's or team's" : "the key's", " quota of ", *quota.creates,
                       " new links per ", name_of(quota.period), " is used up until ", until),
                {},
                entry.period_end - now}
                .because("create_quota",
                         {{"limit", *quota.creates}, {"period", name_of(quota.period)}, {"until", until}});
        }
    }
    assume_spent(holders, 1);
    return {};
}

void QuotaLedger::assume_spent(std::span<const std::int64_t> holders, std::int64_t count) {
    for (const std::int64_t holder : holders) {
        entries_[holder].added += count;
    }
}

void QuotaLedger::save(Connection& db) const {
    std::vector<Usage> additions;
    for (const auto& [holder, entry] : entries_) {
        const Quota quota = entry.stored.value_or(QuotaBalance()).quota;
        if (quota.creates && entry.added > 0) {
            additions.push_back(
                {usage_id(holder, quota.period), Meter::creates, entry.period_end, entry.added, *quota.creates});
        }
    }
    add_usage(db, additions);
}

}  // namespace shortlink
