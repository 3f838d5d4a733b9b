// How much of its quota each key, user and team has used, per period. Not on the event loop.
#pragma once

#include <cstdint>
#include <map>
#include <utility>

#include "core/account/quota.hpp"
#include "store/sql/connection.hpp"

namespace shortlink {

// The numbers are stored.
enum class Meter { creates = 0, redirects = 1 };

// By the holder, which is the key that made the link or its owner, and by the minute of the redirect.
using RedirectCounts = std::map<std::pair<std::int64_t, Time>, std::int64_t>;

// Belongs in the transaction that stores the clicks. Skips holders that have no quota on redirects, and the id zero.
void add_redirects(Connection& db, const RedirectCounts& counts);

struct Usage {
    std::int64_t id;  // A usage_id().
    Meter meter;
    Time period_end;
    std::int64_t used;
    std::int64_t allowed;
};

void add_usage(Connection& db, std::span<const Usage> additions);
QuotaBalance load_balance(Connection& db, std::int64_t holder, const Quota& quota, Time now);

// The redirects of the periods that are running.
QuotaUses load_quota_uses(Connection& db, Time now);

// Deletes about `limit` rows of periods that ended before `before`. True if there may be more.
bool prune_usage(Connection& db, Time before, std::size_t limit);

}  // namespace shortlink
