#include "service/nodes/nodes.hpp"

#include <algorithm>
#include <memory>

#include "core/text/escapes.hpp"
#include "core/text/text.hpp"
#include "store/tables/log/node_table.hpp"

namespace shortlink {
namespace {

using namespace std::chrono_literals;

// Each holds one of the API's threads.
constexpr std::size_t most_syncs = 32;

}  // namespace

std::vector<ListedNode> Nodes::list() {
    reports_.write_with_own_report();
    return store_.run(Purpose::general, list_nodes);
}

Refusal Nodes::forget(std::string_view id) {
    if (is_node_id(id) && store_.run(Purpose::general, forget_node, id, current_precise_time())) {
        return {};
    }
    return Problem{Error::not_found, concat("there is no node with the id ", quote(id), "; v1/nodes lists them")};
}

Result<std::vector<std::string>> Nodes::sync(std::chrono::milliseconds timeout) {
    const std::shared_ptr<void> leave(nullptr, [this](void* /*none*/) { --syncs_; });
    if (++syncs_ > most_syncs) {
        return Problem{Error::too_many_requests, "too many calls are waiting for the nodes", {}, 1s};
    }
    const Instant deadline = current_instant() + timeout;
    // The entry ends the polls of all edges, and every node reports as soon as it has passed it.
    Position position = 0;
    committer_.commit([&](Transaction& transaction) {
        transaction.announce({Change::Kind::access});
        position = transaction.position();
    });
    log_.catch_up(current_instant());
    reports_.write_with_own_report();
    return await(position, deadline);
}

std::vector<std::string> Nodes::await(Position position, Instant deadline) {
    const Instant began = current_instant();
    for (;;) {
        // A node may have been in contact for this long after its last report.
        const PreciseTime time = current_precise_time() - report_interval;
        std::vector<std::string> names = store_.run(Purpose::access, find_nodes_short_of, position, time);
        const Instant now = current_instant();
        const auto pause =
            std::min(std::clamp<std::chrono::milliseconds>((now - began) / 20, 3ms, 100ms), deadline - now);
        if (names.empty() || now >= deadline || !threads_.sleep_for(pause)) {
            return names;
        }
    }
}

}  // namespace shortlink
