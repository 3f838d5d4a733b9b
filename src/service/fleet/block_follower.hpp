// Keeps a worker's list of the blocks level with the node's edition. Event loop only, unless a member says otherwise.
//
// The event loop owns its list and reads it without a lock; a thread loads what has changed from the node's disk, and
// posts it there. A request that finds the list behind waits for that load, so a change counts on all workers at once.
// Only a worker whose disk fails it asks the origin.
#pragma once

#include <mutex>

#include "cache/block_list.hpp"
#include "cache/freshness.hpp"
#include "core/base/log.hpp"
#include "runtime/event_loop.hpp"
#include "runtime/lane.hpp"
#include "service/fleet/log_follower.hpp"
#include "service/fleet/redirect_quotas.hpp"

namespace shortlink {

enum class BlocksState {
    level,    // The list holds every change that the node knows of.
    behind,   // A load will bring it level.
    cut_off,  // The origin cannot be reached, so the list stays as the node last knew it.
    unknown,  // The same, on a node that has never read the blocks.
};

class BlockFollower {
public:
    // Hears whether the list may now be used: it is level, or the store cannot be reached.
    using Receiver = std::function<void(bool usable)>;

    BlockFollower(const Settings& settings, Freshness& freshness, EventLoop& loop, Threads& threads, Origin& origin,
                  SavedState& saved, LogFollower& log, RedirectQuotas& quotas);

    // Begins with the blocks that the node has saved. After a reload, those are level.
    void start();
    void stop();

    // Whether waiting would be in vain.
    bool is_cut_off() const { return unreachable_ || freshness_.store_is_down(); }

    BlocksState state() const {
        if (is_cut_off()) {
            return has_list_ ? BlocksState::cut_off : BlocksState::unknown;
        }
        return is_level() ? BlocksState::level : BlocksState::behind;
    }

    // Calls `receiver` once, later, when the changes that the node knows of now have been loaded.
    void catch_up(Receiver receiver);

    const BlockList& list() const { return list_; }

    // These three: any thread. For a request that has waited for the list as above.
    bool blocks_url(std::string_view url);
    std::string_view blocked_domain_of(std::string_view url);
    bool blocks_user(std::string_view name);

private:
    struct Load {
        std::optional<BlockEdition> edition{};
        std::optional<BlockList> whole{};
        std::vector<Block> changes{};
        QuotaUses quota_uses{};
        bool failed = false;
        bool unreachable = false;
    };

    bool is_level() const {
        const std::optional<BlockEdition> wanted = freshness_.block_edition();
        return wanted && edition_ >= wanted;
    }
    void tick();
    void begin_load();
    void finish_load(Load& load);
    // These run on the lane's thread.
    Load try_load(const std::optional<BlockEdition>& held);
    Load read_changes(const std::optional<BlockEdition>& held);
    // Also applies them to `link_blocks_`.
    Load prepare(BlockNews news);

    std::chrono::milliseconds poll_interval_;
    Freshness& freshness_;
    EventLoop& loop_;
    Origin& origin_;
    SavedState& saved_;
    LogFollower& log_;
    RedirectQuotas& quotas_;
    std::optional<BlockEdition> edition_;  // Empty also for a list from before the node started.
    BlockList list_;
    bool has_list_ = false;
    bool loading_ = false;
    bool unreachable_ = false;
    std::vector<Receiver> served_by_this_load_;
    std::vector<Receiver> served_by_next_load_;
    std::unique_ptr<Timer> timer_;
    Lane lane_;

    ThrottledLog complain_;

    std::mutex link_blocks_mutex_;
    BlockList link_blocks_;  // All but those on addresses.
};

}  // namespace shortlink
