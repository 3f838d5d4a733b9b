// How much of its quota each key has used, per period. Not on the event loop.
#pragma once

#include <cstdint>
#include <map>
#include <utility>

#include "core/account.hpp"
#include "store/connection.hpp"

namespace shortlink {

// The numbers are stored.
enum class Meter { creates = 0, redirects = 1 };

// By the id of the key that made the link, and the minute of the redirect.
using RedirectCounts = std::map<std::pair<std::int64_t, Time>, std::int64_t>;

// Belongs in the transaction that stores the clicks. Skips keys that have no quota on redirects, and the id zero.
void add_redirects(Connection& db, const RedirectCounts& counts);

struct Usage {
    std::int64_t key_id;
    Meter meter;
    Time period_end;
    std::int64_t used;
    std::int64_t allowed;
};

void add_usage(Connection& db, std::span<const Usage> additions);
std::int64_t load_usage(Connection& db, std::int64_t key_id, Meter meter, Time period_end);

// The keys that have no redirects left, each with the end of its period.
using SpentQuotas = std::map<std::int64_t, Time>;
SpentQuotas load_spent_quotas(Connection& db, Time now);

// Deletes about `limit` rows of periods that ended before `before`. True if there may be more.
bool prune_usage(Connection& db, Time before, std::size_t limit);

}  // namespace shortlink
