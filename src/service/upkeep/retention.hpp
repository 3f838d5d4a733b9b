// Which ages of shortlink_purge are in force. Any thread but the event loop.
//
// Each node records in the store what it states. Of the ages that are stated, the longest holds for all nodes. A node
// withdraws its choice by starting without it.
#pragma once

#include "cache/zone.hpp"
#include "service/commit/committer.hpp"
#include "store/tables/log/purge_choices.hpp"

namespace shortlink {

class Retention {
public:
    Retention(const Settings& settings, Zone& zone, Store& store, Committer& committer)
        : settings_(settings), zone_(zone), store_(store), committer_(committer) {}

    // On the event loop. Keeps this node's choice in the store, and the zone's note on idle links true.
    void start(Threads& threads);

    // Read anew for each batch that is deleted.
    PurgeAges ages_in_force(Connection& db) const;

    // Whether this worker is the one that prunes for the node.
    bool leads() const { return zone_.freshness().lead().is_mine(); }

private:
    // Whether a reload has brought other choices than this worker's.
    bool is_replaced() const;
    void refresh();
    // False if the store had it already.
    bool record_choice(const PurgeChoices& recorded);
    void log_longer_ages(const PurgeAges& in_force) const;

    const Settings& settings_;
    Zone& zone_;
    Store& store_;
    Committer& committer_;

    // For the thread that start() makes.
    Position refreshed_for_ = 0;  // An access_version().
    Instant next_refresh_;
    PurgeAges logged_;
};

}  // namespace shortlink
