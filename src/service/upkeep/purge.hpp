// Lazy clean-up of expired and idle links, on threads of its own.
//
// Only a node that states an age itself takes part, so a choice that a retired node has left behind deletes no link.
// Candidates are found without a lock, and judged again inside the transaction that
// deletes them, so an edit or another node's purge in between does no harm.
#pragma once

#include "cache/freshness.hpp"
#include "service/commit/committer.hpp"
#include "service/upkeep/retention.hpp"

namespace shortlink {

struct PurgeParts {
    Store& store;
    Committer& committer;
    const Retention& retention;
    const Freshness& freshness;
    Threads& threads;
};

// On the event loop.
void start_purge(const PurgeAges& stated, const PurgeParts& parts);

}  // namespace shortlink
