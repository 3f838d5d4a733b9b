// What a node keeps on its disk, so that it knows after a restart what it knew before. Any thread. The calls block, so
// the event loop makes them only while its worker starts.
//
// All workers share it, and may save the same things in any order. A failure is logged and never thrown, and what could
// not be saved is afterwards treated as unknown.
#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "cache/freshness.hpp"
#include "core/account/block.hpp"
#include "core/account/quota.hpp"
#include "core/link/change.hpp"

namespace shortlink {

struct LogKnowledge {
    std::uint64_t store_id = 0;  // Zero if the node has never read a store.
    Position head = 0;
    Position reset_at = 0;  // Nothing from before it can be trusted, also because older edits are forgotten.
    PreciseTime contact{};  // When the log was last read to its end.
    std::vector<LogEntry> edits{};
    std::chrono::microseconds skew{};  // The clock_skew() at that contact.
};

struct LogNews {
    std::uint64_t store_id;
    Position head;
    std::span<const LogEntry> entries{};
    std::optional<PreciseTime> contact{};
    bool flush = false;  // Whether edits among the entries are to outlast a power cut.
    bool joins = false;  // The node joins the log here, and knows no more than it has saved.
};

// What leads to an edition of the blocks, lifted ones included.
struct BlockNews {
    BlockEdition edition;
    std::optional<Position> after{};  // That of an earlier edition. Empty where these are all the blocks.
    std::vector<Block> blocks{};
};

class SavedState {
public:
    virtual ~SavedState() = default;

    virtual LogKnowledge recall_log() = 0;
    virtual void save_log(const LogNews& news) = 0;

    // What is newer than `held`. Empty where the blocks are not known, which is not the same as there being none.
    virtual std::optional<BlockNews> recall_blocks(const std::optional<BlockEdition>& held) = 0;
    virtual void save_blocks(const BlockNews& news) = 0;
    // Whether only a save of all blocks can make them known again. Never blocks.
    virtual bool lacks_blocks() const = 0;

    // Whether a save has failed, and what was saved before could not be thrown away. Never blocks.
    virtual bool is_misleading() const = 0;
    // Throws away all that was saved. False if it is still there.
    virtual bool discard() = 0;

    virtual QuotaUses recall_quota_uses() = 0;
    // Keeps the greatest that was saved for each key.
    virtual void save_quota_uses(const QuotaUses& uses) = 0;
};

}  // namespace shortlink
