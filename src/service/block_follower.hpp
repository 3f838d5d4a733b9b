// Keeps a worker's copy of the blocks level with the change log. Event loop only, unless a member says otherwise.
//
// The event loop owns its list and reads it without a lock; a thread loads what has changed and posts it there.
// A request that finds the list behind the node's access_version() waits for that load, so a change counts on
// all workers at once.
#pragma once

#include <limits>
#include <mutex>

#include "cache/block_list.hpp"
#include "core/log.hpp"
#include "service/node.hpp"
#include "store/block_table.hpp"

namespace shortlink {

class BlockFollower {
public:
    // Hears whether the list may now be used: it is level, or the store cannot be reached.
    using Receiver = std::function<void(bool usable)>;

    explicit BlockFollower(Node& node);

    void start();
    void stop();

    bool is_level() const { return version_ == freshness_.access_version(); }
    // Whether waiting would be in vain.
    bool is_cut_off() const { return unreachable_ || freshness_.store_is_down(); }
    // Calls `receiver` once, later, when the changes that the node knows of now have been loaded.
    void catch_up(Receiver receiver);

    const BlockList& list() const { return list_; }

    // Any thread. For a request that has waited for the list as above.
    bool blocks_url(std::string_view url);

private:
    struct Load {
        Position version = 0;
        std::optional<BlockList> whole{};
        std::vector<Block> changes{};
        bool failed = false;
        bool unreachable = false;
    };

    void tick();
    void begin_load();
    void finish_load(Load& load);
    // These two run on the lane's thread.
    Load try_load();
    Load read_changes();

    Node& node_;
    Freshness& freshness_;
    Position version_ = std::numeric_limits<Position>::max();
    BlockList list_;
    bool loading_ = false;
    bool unreachable_ = false;
    std::vector<Receiver> served_by_this_load_;
    std::vector<Receiver> served_by_next_load_;
    std::unique_ptr<Timer> timer_;
    Lane lane_;

    // The lane's own.
    std::optional<Position> loaded_since_reset_;
    BlockCursor cursor_;
    ThrottledLog complain_;

    std::mutex domains_mutex_;
    BlockList domains_;
};

}  // namespace shortlink
