// One link on its way into the store, and what became of it. Owned by the thread that asks for it.
#pragma once

#include <span>
#include <string>
#include <vector>

#include "cache/zone.hpp"
#include "core/base/problem.hpp"
#include "core/link/draft.hpp"
#include "core/visitor/cycles.hpp"
#include "store/tables/log/transaction.hpp"

namespace shortlink {

struct Created {
    Link link;
    bool reused;
};

struct Creation {
    Draft draft;
    bool is_alias = false;
    std::vector<std::string> candidates{};  // The first of these codes that is free is taken.
    std::string reuse_digest{};             // Empty for Reuse::never.
    std::string released_digest{};          // See released_digest_of().

    const OwnSite* site = nullptr;  // Only for a link that leads to it, and so may close a cycle.
    bool may_go_idle = false;       // Whether shortlink_purge deletes idle links.
    std::vector<std::int64_t> quota_holders{};
    bool checks_owner = false;  // Whether it is refused unless its owner is a user or a team.
    bool may_reclaim = false;   // Whether its alias may be that of a link which its owner has deleted.
    bool is_by_admin = false;
    std::string_view base_url{};  // For webhooks.

    // Stays empty when all generated candidates were taken.
    std::optional<Result<Created>> outcome{};
};

// Settles all the creations in order, with a handful of statements however many there are.
void store_creations(Transaction& transaction, Zone& zone, std::span<Creation* const> creations);

}  // namespace shortlink
