#include "origin/http/http_origin.hpp"

#include <algorithm>

#include "core/base/crypto.hpp"
#include "core/text/text.hpp"

namespace shortlink {
namespace {

using namespace std::chrono_literals;

// For the calls in which the centre does more than one read.
constexpr auto admission_patience = 10s;
constexpr auto bulk_patience = 30s;

// What the encoding adds to a name and its entries, at most.
constexpr std::size_t upload_overhead = 16;

bool is_page_after(const LogPage& page, const LogPlace& place) {
    return page.store_id != 0 && page.end != 0 && page.end >= place.applied &&
           std::ranges::is_sorted(page.entries, {}, &LogEntry::position) &&
           (page.entries.empty() || page.entries.back().position <= page.end);
}

}  // namespace

HttpOrigin::HttpOrigin(const Settings& settings, Zone& zone, Threads& threads, std::function<NodeReport()> report)
    : timeout_(settings.store.timeout),
      zone_(zone),
      threads_(threads),
      report_(std::move(report)),
      centres_(settings, zone) {}

void HttpOrigin::start() {
    threads_.start("sl-warm", [this] {
        do {
            centres_.tend([this] { return threads_.stopping(); });
        } while (threads_.sleep_for(1s));
    });
}

template <typename Request>
typename Request::Reply HttpOrigin::call(Centres::Caller caller, const Request& request, HttpPost terms,
                                         const std::function<bool(const typename Request::Reply&)>& fits) {
    const std::string path = wire::path_of<Request>();
    const std::string body = wire::encode(request);
    terms.path = path;
    terms.body = body;
    std::optional<typename Request::Reply> reply;
    centres_.post(caller, terms, [&](std::string_view bytes) {
        reply = wire::decode<typename Request::Reply>(bytes);
        return reply && (!fits || fits(*reply));
    });
    return std::move(*reply);
}

HttpPost HttpOrigin::terms_until_stop(std::chrono::milliseconds longest_silence) {
    return {.longest_silence = longest_silence, .is_called_off = [this] { return threads_.stopping(); }};
}

std::vector<LinkRead> HttpOrigin::lookup(std::span<const std::string> keys) {
    std::vector<LinkRead> reads;
    try {
        while (reads.size() < keys.size() && !zone_.freshness().store_is_down()) {
            const auto some = keys.subspan(reads.size(), std::min(keys.size() - reads.size(), wire::most_keys));
            zone_.counters().add(Counter::store_reads);
            wire::LookupReply reply =
                call(Centres::Caller::visitor, wire::Lookup{{some.begin(), some.end()}}, terms_until_stop(timeout_),
                     [&](const wire::LookupReply& got) { return got.reads.size() == some.size(); });
            std::ranges::move(reply.reads, std::back_inserter(reads));
        }
    } catch (const std::exception& error) {
        complain_(Severity::error, concat("a lookup failed: ", error.what()));
    }
    reads.resize(keys.size());
    return reads;
}

Changes HttpOrigin::changes(const ChangesWanted& wanted) {
    if (wanted.log_after) {
        return poll(wanted);
    }
    if (std::optional<Changes> sent = recall_sent(wanted)) {
        return std::move(*sent);
    }
    return call(Centres::Caller::background, wire::Poll{wanted, report_()}, terms_until_stop(2 * timeout_)).changes;
}

Changes HttpOrigin::poll(const ChangesWanted& wanted) {
    const Freshness& freshness = zone_.freshness();
    const LogPlace& place = *wanted.log_after;
    // Many edges must not all greet a centre that comes back in the same moment, ten times a second.
    if (freshness.store_is_down()) {
        threads_.sleep_for(std::chrono::milliseconds(100 + random_number() % 400));
    }
    // Changed blocks are of use only to a node that has all earlier ones.
    const bool has_all_blocks =
        freshness.blocks_checked() >= freshness.access_version() && place.applied == freshness.cursor();
    const std::optional<BlockEdition> edition = has_all_blocks ? freshness.block_edition() : std::nullopt;

    wire::Poll request{wanted, report_()};
    std::unique_lock lock(mutex_);
    request.quota_digest = quotas_.digest;
    lock.unlock();
    wire::PollReply reply = call(Centres::Caller::background, request,
                                 terms_until_stop(wanted.may_wait ? wire::longest_hold + timeout_ : 2 * timeout_),
                                 [&](const wire::PollReply& got) { return is_page_after(got.changes.log, place); });
    lock.lock();
    if (edition && reply.new_blocks) {
        blocks_ = {*edition, reply.changes.log.end, std::move(*reply.new_blocks)};
    }
    if (reply.quota_digest != 0 && reply.quota_digest != request.quota_digest) {
        quotas_ = {reply.quota_digest, reply.changes.quota_uses};
    }
    if (reply.quota_digest != 0 && reply.quota_digest == quotas_.digest) {
        quotas_.confirmed_at = current_instant();
    }
    return std::move(reply.changes);
}

std::optional<Changes> HttpOrigin::recall_sent(const ChangesWanted& wanted) {
    const Freshness& freshness = zone_.freshness();
    const std::lock_guard lock(mutex_);
    const bool has_blocks =
        wanted.blocks_after && blocks_ && wanted.blocks_after->position == blocks_->after.position &&
        freshness.reset_at() == blocks_->after.reset_at && freshness.access_version() <= blocks_->up_to;
    const bool has_quotas =
        quotas_.digest != 0 && current_instant() - quotas_.confirmed_at <= wire::longest_hold + timeout_;
    if ((wanted.blocks_after && !has_blocks) || (wanted.quota_uses && !has_quotas)) {
        return {};
    }
    return Changes{.blocks = has_blocks ? blocks_->page : BlockPage(),
                   .quota_uses = wanted.quota_uses ? quotas_.uses : QuotaUses()};
}

std::vector<ListedLink> HttpOrigin::scan(const ScanWanted& wanted) {
    return call(Centres::Caller::background, wire::Scan{wanted}, terms_until_stop(bulk_patience)).links;
}

Admitted HttpOrigin::admit(const Admission& admission) {
    const bool is_quick = admission.kind == Admission::Kind::viewer;
    HttpPost terms = terms_until_stop(is_quick ? timeout_ : timeout_ + admission_patience);
    terms.may_repeat = admission.kind != Admission::Kind::click;
    return call(Centres::Caller::visitor, wire::Admit{admission}, terms).admitted;
}

std::vector<FileFate> HttpOrigin::upload(const ClickUpload& files) {
    wire::Upload request;
    const auto deleted = files.deleted.last(std::min(files.deleted.size(), wire::most_files / 4));
    request.deleted.assign(deleted.begin(), deleted.end());
    std::size_t size = wire::encode(request).size();
    for (std::size_t i = 0; i < std::min({files.names.size(), files.most_files, wire::most_files / 4}); ++i) {
        const std::optional<std::string_view> entries = files.read(i);
        size += files.names[i].size() + entries.value_or("").size() + upload_overhead;
        if (i > 0 && size > wire::usual_request) {
            break;
        }
        request.names.push_back(files.names[i]);
        request.entries.emplace_back(entries);
    }
    const HttpPost terms{.longest_silence = bulk_patience, .is_called_off = files.is_called_off};
    return call(Centres::Caller::background, request, terms,
                [&](const wire::UploadReply& got) { return got.fates.size() <= request.names.size(); })
        .fates;
}

std::string HttpOrigin::sealing_key() {
    return call(Centres::Caller::background, wire::AskKey(), terms_until_stop(2 * timeout_)).sealing_key;
}

}  // namespace shortlink
