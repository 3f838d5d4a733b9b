#include "service/fleet/redirect_quotas.hpp"

#include <array>

namespace shortlink {
namespace {

constexpr std::int64_t most_counted = 16'000'000;

}  // namespace

void RedirectQuotas::give_back(const QuotaHolder& holder, Time now) {
    if (const std::optional<Account> account = account_of(holder, now)) {
        RateCounters(zone_.quota_memory()).refund(account->counter);
        news_.erase(account->id);
    }
}

void RedirectQuotas::learn(const QuotaUses& uses, Time now) {
    std::erase_if(known_, [&](const auto& entry) { return entry.second.period_end <= now; });
    for (const auto& [id, use] : uses) {
        known_[id] = std::max(known_[id], use);
    }
}

std::optional<RedirectQuotas::Account> RedirectQuotas::account_of(const QuotaHolder& holder, Time now) const {
    const auto period = static_cast<QuotaPeriod>(holder.quota.period);
    const std::int64_t id = usage_id(holder.id, period);
    const auto found = known_.find(id);
    QuotaUse use;
    if (found != known_.end() && found->second.period_end > now) {
        use = found->second;
    } else if (holder.quota.redirects > 0) {
        use.period_end = end_of(period, now);
    }
    // An owner's quota may have been changed since it was last used.
    if (holder.quota.redirects > 0) {
        use.allowed = holder.quota.redirects;
    }
    const std::int64_t uncounted = std::max<std::int64_t>(use.allowed - most_counted, 0);
    if (use.allowed == 0 || use.used < uncounted) {
        return std::nullopt;
    }
    const std::array<std::int64_t, 3> name{id, to_unix(use.period_end), uncounted};
    // The counter outlasts the period, whichever way the two clocks round.
    const Rate rate{static_cast<std::uint32_t>(use.allowed - uncounted),
                    use.period_end - now + std::chrono::seconds(2)};
    return Account{id, use, zone_.hash({reinterpret_cast<const char*>(name.data()), sizeof name}), rate, uncounted};
}

std::chrono::seconds RedirectQuotas::wait_of_holder(const QuotaHolder& holder, Time now, Instant instant) const {
    const std::optional<Account> account = account_of(holder, now);
    if (!account) {
        return {};
    }
    const std::uint32_t counted = RateCounters(zone_.quota_memory()).events(account->counter, account->rate, instant);
    return std::max(counted, account->least()) < account->rate.events ? std::chrono::seconds()
                                                                      : account->known.period_end - now;
}

std::chrono::seconds RedirectQuotas::take_of_holder(const QuotaHolder& holder, Time now, Instant instant) {
    const std::optional<Account> account = account_of(holder, now);
    if (!account) {
        return {};
    }
    RateCounters counters(zone_.quota_memory());
    if (counters.count(account->counter, account->rate, instant, account->least()).count() > 0) {
        return account->known.period_end - now;
    }
    QuotaUse& news = news_[account->id] = account->known;
    news.used = account->uncounted + counters.events(account->counter, account->rate, instant);
    return {};
}

}  // namespace shortlink
