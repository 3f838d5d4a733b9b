// Reads the change log, raises the node's floors, and feeds its copy and Bloom filter. Any thread but the event loop.
// Every worker has one, and that of the leading worker polls.
#pragma once

#include <functional>
#include <mutex>

#include "cache/saved_state.hpp"
#include "cache/zone.hpp"
#include "core/base/log.hpp"
#include "origin/origin.hpp"
#include "runtime/threads.hpp"
#include "service/fleet/block_fetcher.hpp"
#include "service/fleet/copy_keeper.hpp"

namespace shortlink {

class LogFollower {
public:
    LogFollower(const Settings& settings, Zone& zone, Threads& threads, Origin& origin, SavedState& saved,
                CopyKeeper& copy);

    // On the event loop, before any other part starts. Brings back what the node knew before a restart.
    void start();
    // Before start(). `enrol` runs when a node that has never read the log joins it, before the node holds any link.
    void on_first_join(std::function<void()> enrol) { enrol_ = std::move(enrol); }
    // For a worker that a reload has replaced. Its password may be outdated, and its failures would speak for the node.
    void retire() { retired_ = true; }

    // Makes the node's first poll, unless that is done. Before it, no read has an `as_of`.
    void ensure_started();

    // Makes that poll too, if need be.
    std::uint64_t store_id();

    // True if all that was committed by `moment` is applied. Polls, unless some worker has done so since.
    bool catch_up(Instant moment);

    // Makes an entry that this worker has committed count on this node, also after a restart.
    void note_commit(const LogEntry& entry);

    const BlockFetcher& blocks() const { return blocks_; }

private:
    enum class Progress { failed, behind, replaying, done };

    // Each is the body of a thread.
    void contend_for_lead();
    void poll_while_leading();
    void await_join(Instant started);

    // With `polling_` held. Records the outcome in Freshness, and never throws.
    Progress poll(bool may_wait = false);
    // Also sets the node's clock.
    Changes ask_for_log(const LogPlace& place, bool may_wait);
    void join_log();
    // Both return true if there is more to read.
    bool read_new_entries(bool may_wait);
    bool replay_past_edits();
    void check_saved_state(Position saved);

    void recall();
    void apply(const LogEntry& entry);
    void apply_to_link(const Change& change, Position position);
    // Applies the entries, and saves them before the cursor can pass them.
    void learn(std::uint64_t store_id, const std::vector<LogEntry>& entries);

    const Settings& settings_;
    Zone& zone_;
    Threads& threads_;
    Origin& origin_;
    SavedState& saved_;
    CopyKeeper& copy_;
    Freshness& freshness_;
    BlockFetcher blocks_;
    std::function<void()> enrol_;
    std::timed_mutex polling_;
    std::atomic<bool> retired_{false};
    Position doubted_ = 0;  // Kept until a poll has checked it.
    bool replay_done_ = false;
    ThrottledLog complain_;
};

}  // namespace shortlink
