#include "service/nodes/report_writer.hpp"

#include <algorithm>
#include <tuple>

#include "core/text/text.hpp"
#include "service/nodes/node_list.hpp"
#include "store/tables/log/node_table.hpp"

namespace shortlink {
namespace {

constexpr std::chrono::seconds report_gathering{2};
constexpr std::chrono::minutes reporter_is_remembered{1};
constexpr std::chrono::minutes node_pruning_interval{10};

}  // namespace

ReportWriter::ReportWriter(const Settings& settings, Zone& zone, Store& store, std::function<NodeReport()> own_report)
    : poll_interval_(std::min<std::chrono::milliseconds>(settings.poll_interval, std::chrono::seconds(1))),
      freshness_(zone.freshness()),
      counters_(zone.counters()),
      store_(store),
      own_report_(std::move(own_report)) {}

void ReportWriter::start(Threads& threads) {
    threads.start("sl-report", [this] { write_until_stopped(); });
}

void ReportWriter::stop() {
    const std::lock_guard lock(mutex_);
    stopped_ = true;
    woken_.notify_one();
}

bool ReportWriter::take(NodeReport report) {
    const std::lock_guard lock(mutex_);
    const std::pair key(report.id, report.is_edge);
    if (report.is_edge && !reporters_.contains(key) && !has_room_for_edge()) {
        return false;
    }
    Reporter& reporter = reporters_[key];
    if (reporter.is_refused) {
        return false;
    }
    if (report.is_edge) {
        report.applied = reporter.last.report.applied;
    }
    reporter.last = {std::move(report), current_precise_time()};
    reporter.heard_at = current_instant();
    mark_unwritten(reporter);
    return true;
}

void ReportWriter::confirm(const std::string& edge_id, Position applied) {
    const std::lock_guard lock(mutex_);
    const auto found = reporters_.find({edge_id, true});
    if (found != reporters_.end() && !found->second.is_refused && applied > found->second.last.report.applied) {
        found->second.last.report.applied = applied;
        mark_unwritten(found->second);
    }
}

void ReportWriter::mark_unwritten(Reporter& reporter) {
    reporter.is_unwritten = true;
    if (is_urgent(reporter)) {
        has_urgent_ = true;
        woken_.notify_one();
    }
}

// Those that are listed take half of it at most, so ids that someone makes up cannot keep them out.
bool ReportWriter::has_room_for_edge() {
    if (reporters_.size() >= 2 * most_edges) {
        std::erase_if(reporters_, [](const auto& item) { return item.second.is_refused; });
    }
    return reporters_.size() < 2 * most_edges;
}

bool ReportWriter::is_urgent(const Reporter& reporter) const {
    const Position asked = freshness_.access_version();
    return reporter.is_unwritten &&
           (!reporter.written || (*reporter.written < asked && asked <= reporter.last.report.applied));
}

void ReportWriter::write_with_own_report() {
    NodeReport report = own_report_();
    {
        const std::lock_guard lock(mutex_);
        own_report_at_ = current_instant();
        own_applied_ = report.applied;
    }
    std::ignore = take(std::move(report));
    write();
}

void ReportWriter::enrol_newcomers() {
    try {
        write_with_own_report();
    } catch (const StoreError& error) {
        complain_(Severity::warning, concat("cannot record the state of nodes: ", error.what()));
    }
}

void ReportWriter::write() {
    const std::lock_guard one_writer(writing_);
    std::vector<SeenNode> nodes;
    std::vector<std::string> new_edges;
    std::unique_lock lock(mutex_);
    const Instant now = current_instant();
    std::erase_if(reporters_, [&](const auto& item) { return now - item.second.heard_at > reporter_is_remembered; });
    for (const auto& [key, reporter] : reporters_) {
        if (reporter.is_unwritten) {
            nodes.push_back(reporter.last);
        }
        if (reporter.is_unwritten && !reporter.written && reporter.last.report.is_edge) {
            new_edges.push_back(key.first);
        }
    }
    lock.unlock();

    admit_newcomers(nodes, new_edges);
    if (!nodes.empty()) {
        store_.run(Purpose::spend, save_nodes, nodes);
    }

    lock.lock();
    for (const SeenNode& node : nodes) {
        Reporter& reporter = reporters_.at({node.report.id, node.report.is_edge});
        reporter.written = node.report.applied;
        reporter.is_unwritten =
            reporter.last.seen_at != node.seen_at || reporter.last.report.applied != node.report.applied;
    }
}

void ReportWriter::admit_newcomers(std::vector<SeenNode>& nodes, const std::vector<std::string>& new_edges) {
    const std::size_t listed = new_edges.empty() ? 0 : store_.run(Purpose::access, count_edges);
    if (listed + new_edges.size() <= most_edges) {
        return;
    }
    const std::set<std::string> known = store_.run(Purpose::access, find_edges, new_edges);
    std::size_t room = most_edges - std::min(listed, most_edges);
    const std::lock_guard lock(mutex_);
    for (const std::string& id : new_edges) {
        Reporter& reporter = reporters_.at({id, true});
        if (!known.contains(id) && room > 0) {
            --room;
        } else if (!known.contains(id)) {
            reporter.is_refused = true;
            reporter.is_unwritten = false;
        }
    }
    std::erase_if(nodes, [&](const SeenNode& node) {
        return reporters_.at({node.report.id, node.report.is_edge}).is_refused;
    });
}

// The worker that polls the log speaks for the node.
bool ReportWriter::own_report_is_due() {
    if (!freshness_.lead().is_mine() || freshness_.cursor() == 0) {
        return false;
    }
    const Position asked = freshness_.access_version();
    const std::lock_guard lock(mutex_);
    return own_applied_ == 0 || (own_applied_ < asked && asked <= freshness_.durable_cursor()) ||
           current_instant() - own_report_at_ >= report_interval - poll_interval_;
}

void ReportWriter::count_nodes() {
    const bool leads = freshness_.lead().is_mine() && freshness_.cursor() != 0;
    if (leads && current_instant() - counted_at_ < report_interval) {
        return;
    }
    if (leads && current_instant() - pruned_at_ > node_pruning_interval) {
        pruned_at_ = current_instant();
        store_.run(Purpose::general, prune_nodes, current_precise_time());
    }
    counted_at_ = leads ? current_instant() : Instant();
    const std::vector<ListedNode> nodes = leads ? store_.run(Purpose::access, list_nodes) : std::vector<ListedNode>();
    for (const auto& [gauge, status] :
         {std::pair(Gauge::nodes_ok, NodeStatus::ok), std::pair(Gauge::nodes_behind, NodeStatus::behind),
          std::pair(Gauge::nodes_lost, NodeStatus::lost)}) {
        counters_.set(gauge, static_cast<std::uint64_t>(std::ranges::count(nodes, status, &ListedNode::status)));
    }
}

void ReportWriter::write_what_is_due(bool edges_are_due) {
    if (const bool with_own = own_report_is_due(); with_own || edges_are_due) {
        written_at_ = current_instant();
        with_own ? write_with_own_report() : write();
    }
    count_nodes();
}

void ReportWriter::write_until_stopped() {
    std::unique_lock lock(mutex_);
    while (!woken_.wait_for(lock, poll_interval_, [&] { return stopped_ || has_urgent_; }) || !stopped_) {
        has_urgent_ = false;
        if (freshness_.store_is_down()) {
            continue;
        }
        const bool edges_are_due =
            current_instant() - written_at_ >= report_gathering ||
            std::ranges::any_of(reporters_, [&](const auto& item) { return is_urgent(item.second); });
        lock.unlock();
        try {
            write_what_is_due(edges_are_due);
            lock.lock();
        } catch (const std::exception& error) {
            complain_(Severity::warning, concat("cannot record the state of nodes: ", error.what()));
            lock.lock();
            woken_.wait_for(lock, report_gathering, [&] { return stopped_; });
        }
    }
}

}  // namespace shortlink
