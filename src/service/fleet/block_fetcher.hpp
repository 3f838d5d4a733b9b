// Brings changed blocks from the origin to the node's disk, once for all workers. Any thread but the event loop.
//
// The workers hear of a new edition only when it has been saved, so no request waits for the origin.
#pragma once

#include <mutex>
#include <optional>

#include "cache/freshness.hpp"
#include "cache/saved_state.hpp"
#include "origin/origin.hpp"
#include "runtime/threads.hpp"

namespace shortlink {

class BlockFetcher {
public:
    BlockFetcher(Freshness& freshness, const Threads& threads, Origin& origin, SavedState& saved)
        : freshness_(freshness), threads_(threads), origin_(origin), saved_(saved) {}

    // Makes the blocks that the log has announced count on this node. Asks nothing if they do. Throws.
    void fetch();

    // What leads from `held` to `wanted`, read from the origin. Throws.
    BlockNews read(const std::optional<BlockEdition>& held, BlockEdition wanted) const;

private:
    Freshness& freshness_;
    const Threads& threads_;
    Origin& origin_;
    SavedState& saved_;
    std::mutex fetching_;
};

}  // namespace shortlink
