// Counts a transaction's new links against the quotas of their keys. One thread, inside Committer.
// The transaction holds the log's head, so the counts are exact across nodes.
#pragma once

#include <cstdint>
#include <map>

#include "core/account.hpp"
#include "core/problem.hpp"
#include "service/transaction.hpp"

namespace shortlink {

class QuotaLedger {
public:
    explicit QuotaLedger(Transaction& transaction) : transaction_(transaction) {}

    // Called for each link that is about to be inserted.
    Refusal spend_create(std::int64_t key_id);
    void save();

private:
    struct Balance {
        Quota quota;
        Time period_end{};
        std::int64_t stored = 0;
        std::int64_t added = 0;
    };

    Balance& balance_of(std::int64_t key_id);

    Transaction& transaction_;
    std::map<std::int64_t, Balance> balances_;
};

}  // namespace shortlink
