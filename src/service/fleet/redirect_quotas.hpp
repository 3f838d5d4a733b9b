// Counts this node's redirects against the quotas of keys, users and teams. Each object belongs to one thread.
//
// All workers count in shared memory, and a count never stands below the one that the store had at the last read. So a
// node alone stops at exactly the quota, and in a fleet none lets more through than was left at that read.
#pragma once

#include <algorithm>
#include <utility>

#include "cache/rate_counters.hpp"
#include "cache/zone.hpp"
#include "core/account/quota.hpp"
#include "core/link/record.hpp"

namespace shortlink {

// A key, or an owner by owner_quota_id(). The id zero stands for none.
struct QuotaHolder {
    std::int64_t id = 0;
    RedirectQuota quota{};  // A key's may be left out, and is then known once it has been used.
};

class RedirectQuotas {
public:
    explicit RedirectQuotas(Zone& zone) : zone_(zone) {}

    // These two return zero, or how long the holder's links stay stopped. wait() counts nothing.
    std::chrono::seconds wait(const QuotaHolder& holder, Time now, Instant instant) const {
        return holder.id == 0 ? std::chrono::seconds() : wait_of_holder(holder, now, instant);
    }
    std::chrono::seconds take(const QuotaHolder& holder, Time now, Instant instant) {
        return holder.id == 0 ? std::chrono::seconds() : take_of_holder(holder, now, instant);
    }
    // For a redirect that was taken and then not made.
    void give_back(const QuotaHolder& holder, Time now);

    // Takes counts from the store, or from before a restart, and forgets the periods that have ended.
    void learn(const QuotaUses& uses, Time now);
    // The counts that this worker has raised since the last call.
    QuotaUses take_news() { return std::exchange(news_, {}); }

private:
    // A quota in the running period, and where its count lies in shared memory.
    struct Account {
        std::int64_t id;  // A usage_id().
        QuotaUse known;
        std::uint64_t counter;
        Rate rate;
        // A counter holds less than the largest quota, so it takes over only for the last part of one.
        std::int64_t uncounted;

        std::uint32_t least() const {
            return static_cast<std::uint32_t>(std::min(known.used, known.allowed) - uncounted);
        }
    };

    // Empty where the holder has no quota, or is still far from it.
    std::optional<Account> account_of(const QuotaHolder& holder, Time now) const;
    std::chrono::seconds wait_of_holder(const QuotaHolder& holder, Time now, Instant instant) const;
    std::chrono::seconds take_of_holder(const QuotaHolder& holder, Time now, Instant instant);

    Zone& zone_;
    QuotaUses known_;
    QuotaUses news_;
};

}  // namespace shortlink
