// Counts a transaction's new links against the quotas of their keys. One thread, inside Committer.
#pragma once

#include "core/problem.hpp"
#include "service/transaction.hpp"

namespace shortlink {

class QuotaLedger {
public:
    explicit QuotaLedger(Transaction& /*transaction*/) {}

    // Called for each link that is about to be inserted.
    Refusal spend_create(std::int64_t /*key_id*/) { return {}; }
    void save() {}
};

}  // namespace shortlink
