// The nodes of this store, as their reports describe them. On an API thread; the store's faults are thrown.
#pragma once

#include <atomic>
#include <string>
#include <vector>

#include "service/commit/committer.hpp"
#include "service/fleet/log_follower.hpp"
#include "service/nodes/node_list.hpp"
#include "service/nodes/report_writer.hpp"

namespace shortlink {

inline constexpr std::chrono::seconds longest_sync{600};

class Nodes {
public:
    Nodes(Store& store, Committer& committer, ReportWriter& reports, LogFollower& log, Threads& threads)
        : store_(store), committer_(committer), reports_(reports), log_(log), threads_(threads) {}

    std::vector<ListedNode> list();
    Refusal forget(std::string_view id);

    // Waits until all nodes have applied all that is committed by now. Returns the names of those that had not at the
    // timeout.
    Result<std::vector<std::string>> sync(std::chrono::milliseconds timeout);

private:
    std::vector<std::string> await(Position position, Instant deadline);

    Store& store_;
    Committer& committer_;
    ReportWriter& reports_;
    LogFollower& log_;
    Threads& threads_;
    std::atomic<std::size_t> syncs_{0};
};

}  // namespace shortlink
