#include "service/edges/edge_service.hpp"

#include <algorithm>
#include <set>

#include "cache/rate_counters.hpp"
#include "core/link/sealing.hpp"
#include "core/net/ip_range.hpp"
#include "core/text/text.hpp"

namespace shortlink {
namespace {

// An edge applies the limits on guesses itself. These hold where it does not, or makes up its visitors' addresses.
constexpr Rate edge_guesses_per_link{100, std::chrono::minutes(1)};
constexpr Rate wrong_keys_per_edge{1000, std::chrono::minutes(1)};

// The first click of a limited link from an edge's configuration makes a row, for a key that the centre cannot check.
constexpr Rate new_counts_per_edge{1000, std::chrono::minutes(1)};
constexpr Rate count_is_familiar{1, std::chrono::days(1)};

constexpr std::chrono::seconds sealing_key_is_kept{10};

// A guess counts from its start, or many sent at once would all be tried. One that was right is taken back.
class Guess {
public:
    Guess(Zone& zone, std::string_view subject, const Rate& rate)
        : counters_(zone.rate_memory()),
          key_(zone.hash(subject)),
          wait_(counters_.count(key_, rate, current_instant())) {}

    Refusal refusal() const {
        return wait_.count() == 0 ? Refusal()
                                  : Problem{Error::too_many_requests, "there were too many guesses", {}, wait_};
    }
    void take_back() { counters_.refund(key_); }

private:
    RateCounters counters_;
    std::uint64_t key_;
    std::chrono::seconds wait_;
};

Refusal limit_new_counts(Zone& zone, const std::string& key, const EdgeCaller& edge) {
    RateCounters counters(zone.rate_memory());
    const Instant now = current_instant();
    const std::uint64_t familiar = zone.hash(concat("edge-count ", key));
    if (counters.wait(familiar, count_is_familiar, now).count() > 0) {
        return {};
    }
    const std::chrono::seconds wait =
        counters.count(zone.hash(concat("edge-counts ", subscriber_of(edge.address))), new_counts_per_edge, now);
    if (wait.count() > 0) {
        return Problem{Error::too_many_requests, "this edge has begun to count too many links", {}, wait};
    }
    counters.count(familiar, count_is_familiar, now);
    return {};
}

}  // namespace

Refusal EdgeService::check_store() const {
    if (zone_.freshness().store_is_down()) {
        return Problem{Error::unavailable, "this centre cannot reach its store"};
    }
    return {};
}

Refusal EdgeService::take_report(NodeReport report) {
    report.is_edge = true;
    if (!reports_.take(std::move(report))) {
        return Problem{Error::too_many_requests, concat("a store takes ", most_edges,
                                                        " edges at most; delete those that are gone from v1/nodes")};
    }
    return {};
}

void EdgeService::confirm_place(const wire::Poll& call) {
    if (call.wanted.log_after) {
        reports_.confirm(call.report.id, std::min(call.report.applied, call.wanted.log_after->applied));
    }
}

Result<wire::LookupReply> EdgeService::answer(const wire::Lookup& call, const EdgeCaller& /*edge*/) {
    log_.ensure_started();
    std::vector<LinkRead> reads = origin_.lookup(call.keys);
    if (std::ranges::all_of(reads, [](const LinkRead& read) { return read.presence == Presence::unknown; })) {
        return Problem{Error::unavailable, "this centre could not read the links"};
    }
    for (LinkRead& read : reads) {
        read.record = read.presence == Presence::found ? sealed_record(read.record) : "";
    }
    return wire::LookupReply{std::move(reads)};
}

Result<wire::PollReply> EdgeService::answer(const wire::Poll& call, const EdgeCaller& /*edge*/) {
    log_.ensure_started();
    ChangesWanted wanted = call.wanted;
    if (wanted.log_after) {
        wanted.log_after->is_hearsay = true;
    }
    if (wanted.log_after && wanted.log_after->applied == 0) {
        reports_.enrol_newcomers();
    }
    wire::PollReply reply{origin_.changes(wanted)};
    if (!reply.changes.log.has_gap && !reply.changes.log.was_restored) {
        confirm_place(call);
    }
    if (wanted.log_after) {
        // SQLite has no clock, and the edge goes by this machine's.
        reply.changes.time = current_precise_time();
    }
    return reply;
}

Result<wire::ScanReply> EdgeService::answer(const wire::Scan& call, const EdgeCaller& /*edge*/) {
    return wire::ScanReply{origin_.scan(call.wanted)};
}

Result<wire::AdmitReply> EdgeService::answer(const wire::Admit& call, const EdgeCaller& edge) {
    Admission admission = call.admission;
    // The visitor's wrong keys must not count against an address at the API, where the edge could name any.
    admission.client = concat("visitor of an edge ", subscriber_of(admission.client));
    if (!edge.may_name_viewers && !std::exchange(admission.viewer, {}).empty()) {
        complain_of_viewers_(Severity::warning,
                             "an edge names its visitors with \"shortlink_viewer\" or \"shortlink_user\", which "
                             "counts only where \"shortlink_serve_edges\" has trust_viewers=on");
    }
    if (admission.is_configured && admission.kind == Admission::Kind::click) {
        if (Refusal refusal = limit_new_counts(zone_, admission.key, edge)) {
            return *refusal;
        }
    }
    std::vector<Guess> guesses;
    if (admission.kind == Admission::Kind::password) {
        guesses.emplace_back(zone_, concat("edge-password ", admission.key), edge_guesses_per_link);
    }
    if (!admission.viewer_key.empty()) {
        guesses.emplace_back(zone_, concat("edge-key ", subscriber_of(edge.address)), wrong_keys_per_edge);
    }
    for (const Guess& guess : guesses) {
        if (Refusal refusal = guess.refusal()) {
            // With a click, a refusal would be taken for the link's own.
            return admission.kind == Admission::Kind::click ? Result<wire::AdmitReply>(*refusal)
                                                            : wire::AdmitReply{{refusal}};
        }
    }
    log_.ensure_started();
    Admitted admitted = origin_.admit(admission);
    Record record;
    // After a wrong key, a password or a click is answered with the sealed link and no refusal.
    const bool is_kept_out = admitted.refusal || (admission.kind != Admission::Kind::viewer &&
                                                  decode_record(admitted.record, record) && is_sealed(record));
    // A visitor who is past their own limit has had no key tried, and must not use up the edge's.
    if (!is_kept_out || (admitted.refusal && admitted.refusal->error == Error::too_many_requests)) {
        std::ranges::for_each(guesses, &Guess::take_back);
    }
    return wire::AdmitReply{std::move(admitted)};
}

Result<wire::UploadReply> EdgeService::answer(const wire::Upload& call, const EdgeCaller& /*edge*/) {
    if (std::set<std::string_view>(call.names.begin(), call.names.end()).size() != call.names.size()) {
        return Problem{Error::invalid_request, "the upload names a file twice"};
    }
    const auto read = [&](std::size_t i) { return std::optional<std::string_view>(call.entries.at(i)); };
    return wire::UploadReply{origin_.upload({call.names, read, [] { return false; }, wire::most_files, call.deleted})};
}

Result<wire::KeyReply> EdgeService::answer(const wire::AskKey& /*call*/, const EdgeCaller& /*edge*/) {
    const std::lock_guard lock(key_mutex_);
    const Position reset_at = zone_.freshness().reset_at();
    if (sealing_key_.empty() || reset_at != key_reset_at_ || current_instant() - key_read_at_ > sealing_key_is_kept) {
        sealing_key_ = origin_.sealing_key();
        key_read_at_ = current_instant();
        key_reset_at_ = reset_at;
    }
    return wire::KeyReply{sealing_key_};
}

}  // namespace shortlink
