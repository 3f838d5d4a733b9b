// Writes this node's reports to the store, and those of the edges that ask this worker, many in one statement.
// Any thread.
//
// A report goes out at once if it passes a change of access, which is how v1/sync asks for one. Others wait their turn.
#pragma once

#include <condition_variable>
#include <functional>
#include <map>
#include <mutex>

#include "cache/zone.hpp"
#include "core/base/log.hpp"
#include "core/fleet/node_report.hpp"
#include "runtime/threads.hpp"
#include "store/store.hpp"

namespace shortlink {

inline constexpr std::size_t most_edges = 10'000;

class ReportWriter {
public:
    ReportWriter(const Settings& settings, Zone& zone, Store& store, std::function<NodeReport()> own_report);

    // Both on the event loop.
    void start(Threads& threads);
    void stop();

    // Neither blocks. take() is false for a new edge that is one too many. An edge's `applied` counts only through
    // confirm(), once the log is known to have that position.
    [[nodiscard]] bool take(NodeReport report);
    void confirm(const std::string& edge_id, Position applied);

    // Blocks until this node's report and all that were taken are written. Throws StoreError.
    void write_with_own_report();
    // The same for a node or an edge that is about to get its first link, so that v1/sync cannot overlook it. A failure
    // is only logged, since a store that takes no writes must still be served.
    void enrol_newcomers();

private:
    struct Reporter {
        SeenNode last;
        Instant heard_at{};
        bool is_unwritten = false;
        std::optional<Position> written{};  // Its `applied` in the store. Empty until it is known to have a row.
        bool is_refused = false;
    };

    void write();
    void write_until_stopped();
    void write_what_is_due(bool edges_are_due);
    bool own_report_is_due();
    // For the metrics. Also prunes the table now and then. The worker that leads does both for the node.
    void count_nodes();
    // With `mutex_` held.
    bool is_urgent(const Reporter& reporter) const;
    void mark_unwritten(Reporter& reporter);
    bool has_room_for_edge();
    // Takes out of `nodes` the new edges for which the table has no room.
    void admit_newcomers(std::vector<SeenNode>& nodes, const std::vector<std::string>& new_edges);

    std::chrono::milliseconds poll_interval_;
    const Freshness& freshness_;
    Counters& counters_;
    Store& store_;
    std::function<NodeReport()> own_report_;
    ThrottledLog complain_;

    // The thread's own.
    Instant written_at_{};
    Instant counted_at_{};
    Instant pruned_at_ = current_instant();

    std::mutex writing_;  // Held over a write, and taken before `mutex_`.
    std::mutex mutex_;    // For all below.
    std::condition_variable woken_;
    std::map<std::pair<std::string, bool>, Reporter> reporters_;  // By the table's key.
    bool has_urgent_ = false;
    bool stopped_ = false;
    Instant own_report_at_{};
    Position own_applied_ = 0;
};

}  // namespace shortlink
