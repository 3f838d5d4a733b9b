// Reads the change log and raises the node's floors. Any thread but the event loop.
// Every worker runs one, and they take turns, so a node makes one poll each interval.
#pragma once

#include <mutex>

#include "core/log.hpp"
#include "service/node.hpp"
#include "store/change_log.hpp"

namespace shortlink {

class LogFollower {
public:
    explicit LogFollower(Node& node) : node_(node), freshness_(node.zone.freshness()) {}

    void start();

    // Makes the node's first poll, unless that is done. Before it, no read has an `as_of`.
    void ensure_started();

    // Makes a committed entry count on this node.
    void apply(const LogEntry& entry);

private:
    // True if there is more to read. Records the outcome in Freshness, and never throws.
    bool poll();
    bool read_new_entries(Connection& db);
    void start_over(Connection& db);
    bool replay_past_edits(Connection& db);

    Node& node_;
    Freshness& freshness_;
    std::mutex polling_;
    bool replay_done_ = false;
    ThrottledLog complain_;
};

}  // namespace shortlink
