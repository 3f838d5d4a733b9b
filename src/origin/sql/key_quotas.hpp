// The quotas on redirects of the keys that made links. Each is read once, since it never changes.
// Any thread but the event loop.
#pragma once

#include <mutex>
#include <unordered_map>

#include "core/link/record.hpp"
#include "store/tables/links/link_table.hpp"

namespace shortlink {

class KeyQuotas {
public:
    // Reads those of the links' keys that are not known yet. Throws StoreError.
    void learn(Connection& db, const LinksByKey& links);

    RedirectQuota of(const Link& link);

private:
    std::mutex mutex_;
    std::unordered_map<std::int64_t, RedirectQuota> known_;
};

}  // namespace shortlink
