// Answers edges from this node's origin, and believes them no further than it must. Calls block, and throw the
// store's faults.
#pragma once

#include <mutex>
#include <string>

#include "cache/zone.hpp"
#include "core/base/log.hpp"
#include "origin/wire/messages.hpp"
#include "service/fleet/log_follower.hpp"
#include "service/nodes/report_writer.hpp"

namespace shortlink {

// What the centre itself knows of the edge that calls.
struct EdgeCaller {
    std::string address;
    bool may_name_viewers = false;
};

class EdgeService {
public:
    EdgeService(Zone& zone, Origin& origin, LogFollower& log, ReportWriter& reports)
        : zone_(zone), origin_(origin), log_(log), reports_(reports) {}

    // Both are for the event loop, and come before all else. A refusal sends the edge on to its next URL.
    Refusal check_store() const;
    Refusal take_report(NodeReport report);
    // For a poll whose place in the log has been found there. Never blocks.
    void confirm_place(const wire::Poll& call);

    Result<wire::LookupReply> answer(const wire::Lookup& call, const EdgeCaller& edge);
    Result<wire::PollReply> answer(const wire::Poll& call, const EdgeCaller& edge);
    Result<wire::ScanReply> answer(const wire::Scan& call, const EdgeCaller& edge);
    Result<wire::AdmitReply> answer(const wire::Admit& call, const EdgeCaller& edge);
    Result<wire::UploadReply> answer(const wire::Upload& call, const EdgeCaller& edge);
    Result<wire::KeyReply> answer(const wire::AskKey& call, const EdgeCaller& edge);

private:
    Zone& zone_;
    Origin& origin_;
    LogFollower& log_;
    ReportWriter& reports_;
    ThrottledLog complain_of_viewers_;

    // Every worker of every edge asks for it again and again.
    std::mutex key_mutex_;
    std::string sealing_key_;
    Instant key_read_at_{};
    Position key_reset_at_ = 0;
};

}  // namespace shortlink
