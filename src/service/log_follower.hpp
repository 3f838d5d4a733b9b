// Reads the change log, raises the node's floors and feeds its Bloom filter. Any thread but the event loop.
// Every worker runs one, and they take turns, so a node makes one poll each interval.
#pragma once

#include <mutex>

#include "core/log.hpp"
#include "service/node.hpp"
#include "service/saved_position.hpp"
#include "store/change_log.hpp"

namespace shortlink {

class LogFollower {
public:
    explicit LogFollower(Node& node)
        : node_(node), freshness_(node.zone.freshness()), saved_position_(node.settings.state_path) {}

    void start();
    // For a worker that a reload has replaced. Its password may be outdated, and its failures would speak for the node.
    void retire() { retired_ = true; }

    // Makes the node's first poll, unless that is done. Before it, no read has an `as_of`.
    void ensure_started();

    // True if all that was committed by `moment` is applied. Polls, unless some worker has done so since.
    bool catch_up(Instant moment);

    // Makes a committed entry count on this node.
    void apply(const LogEntry& entry);

private:
    enum class Progress { failed, behind, replaying, done };

    // With `polling_` held. Records the outcome in Freshness, and never throws.
    Progress poll();
    void join_log(Connection& db);
    // Both return true if there is more to read.
    bool read_new_entries(Connection& db);
    bool replay_past_edits(Connection& db);
    void start_over(Connection& db);
    void announce_restore(Connection& db, Position lost);

    Node& node_;
    Freshness& freshness_;
    std::timed_mutex polling_;
    SavedPosition saved_position_;
    std::atomic<bool> retired_{false};
    bool replay_done_ = false;
    ThrottledLog complain_;
};

}  // namespace shortlink
