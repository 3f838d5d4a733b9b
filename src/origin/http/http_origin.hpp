// The origin of an edge: the centre, over HTTP.
#pragma once

#include <functional>
#include <mutex>

#include "origin/http/centres.hpp"
#include "origin/wire/messages.hpp"
#include "runtime/threads.hpp"

namespace shortlink {

class HttpOrigin final : public Origin {
public:
    // `report` describes the node, and goes out with each call of changes().
    HttpOrigin(const Settings& settings, Zone& zone, Threads& threads, std::function<NodeReport()> report);

    // On the event loop.
    void start();

    std::vector<LinkRead> lookup(std::span<const std::string> keys) override;
    Changes changes(const ChangesWanted& wanted) override;
    std::vector<ListedLink> scan(const ScanWanted& wanted) override;
    Admitted admit(const Admission& admission) override;
    std::vector<FileFate> upload(const ClickUpload& files) override;
    std::string sealing_key() override;

private:
    // What the reply to a poll brought along, so that asking for it costs no round trip.
    struct SentBlocks {
        BlockEdition after;
        Position up_to;
        BlockPage page;
    };
    struct SentQuotas {
        std::uint64_t digest = 0;
        QuotaUses uses{};
        Instant confirmed_at{};
    };

    // `fits` checks a reply against its request.
    template <typename Request>
    typename Request::Reply call(Centres::Caller caller, const Request& request, HttpPost terms,
                                 const std::function<bool(const typename Request::Reply&)>& fits = {});
    // A worker that stops gives such a call up.
    HttpPost terms_until_stop(std::chrono::milliseconds longest_silence);

    Changes poll(const ChangesWanted& wanted);
    std::optional<Changes> recall_sent(const ChangesWanted& wanted);

    std::chrono::milliseconds timeout_;
    Zone& zone_;
    Threads& threads_;
    std::function<NodeReport()> report_;
    Centres centres_;
    ThrottledLog complain_;

    std::mutex mutex_;  // For the next two.
    std::optional<SentBlocks> blocks_;
    SentQuotas quotas_;
};

}  // namespace shortlink
