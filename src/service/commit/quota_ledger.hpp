// Counts new links against the quotas of keys, users and teams. One thread at a time.
// Within a transaction that holds the log's head, the counts are exact across nodes. A dry run never saves them.
#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <span>

#include "core/account/quota.hpp"
#include "core/base/problem.hpp"
#include "store/sql/connection.hpp"

namespace shortlink {

class QuotaLedger {
public:
    // Called for each link that is about to be inserted. It spends from all of the holders, or from none.
    Refusal spend_create(Connection& db, std::span<const std::int64_t> holders, Time now);
    // For a dry run that goes on from an earlier request.
    void assume_spent(std::span<const std::int64_t> holders, std::int64_t count);
    void save(Connection& db) const;

private:
    struct Entry {
        std::optional<QuotaBalance> stored;
        Time period_end{};
        std::int64_t added = 0;
    };

    std::map<std::int64_t, Entry> entries_;
};

}  // namespace shortlink
