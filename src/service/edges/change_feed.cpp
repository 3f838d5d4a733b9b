#include "service/edges/change_feed.hpp"

#include <algorithm>
#include <limits>

#include "core/base/crypto.hpp"
#include "core/text/text.hpp"

namespace shortlink {
namespace {

using namespace std::chrono_literals;

// Another worker's commit shows only in shared memory, and a look at that costs next to nothing.
constexpr auto feed_tick = 4ms;
constexpr auto longest_waking = 4ms;
constexpr auto feed_may_lag = 1s;
constexpr auto feed_retry_pause = 200ms;
constexpr auto feed_quota_interval = 1s;
constexpr auto feed_is_kept = 10s;

constexpr std::size_t most_feed_bytes = std::size_t{16} << 20U;
constexpr std::size_t feed_bytes_in_reply = std::size_t{1} << 20U;
// Roughly what an entry, a change, a link or a block takes in memory beside its text.
constexpr std::size_t feed_item_bytes = 96;

bool changes_access(const LogEntry& entry) {
    return std::ranges::find(entry.changes, Change::Kind::access, &Change::kind) != entry.changes.end();
}

std::size_t bytes_of_page(const LogPage& page) {
    std::size_t bytes = feed_item_bytes;
    for (const LogEntry& entry : page.entries) {
        bytes += feed_item_bytes * (1 + entry.changes.size());
    }
    for (const ListedLink& link : page.links) {
        bytes += feed_item_bytes + 2 * link.key.size() + link.record.size();
    }
    return bytes;
}

// Never zero. The same on every centre, so that an edge may poll them in turn.
std::uint64_t digest_of_quotas(const QuotaUses& uses) {
    const std::string bytes = digest({wire::encode(wire::PollReply{{.quota_uses = uses}})});
    std::uint64_t number = 0;
    for (const char byte : bytes) {
        number = number << 8U | static_cast<unsigned char>(byte);
    }
    return number | 1U;
}

// A later record of a key stands for the earlier ones.
void keep_last_of_each_key(std::vector<ListedLink>& links) {
    std::ranges::reverse(links);
    std::ranges::stable_sort(links, {}, &ListedLink::key);
    const auto have_one_key = [](const ListedLink& a, const ListedLink& b) { return a.key == b.key; };
    links.erase(std::unique(links.begin(), links.end(), have_one_key), links.end());
}

}  // namespace

ChangeFeed::ChangeFeed(const Freshness& freshness, EventLoop& loop, Threads& threads, Origin& origin)
    : freshness_(freshness),
      loop_(loop),
      origin_(origin),
      lane_(threads, "sl-feed", {1, 2}),
      timer_(loop.make_timer([this] { tick(); })),
      wake_timer_(loop.make_timer([this] { wake_some(); })) {}

ChangeFeed::Standing ChangeFeed::compare(const wire::Poll& poll) {
    asked_at_ = loop_.now();
    if (!timer_->is_set() && freshness_.cursor() != 0) {
        start_over();
        timer_->fire_in(feed_tick);
    }
    const ChangesWanted& wanted = poll.wanted;
    if (wanted.blocks_after || (wanted.quota_uses && quota_digest_ == 0) || !is_level()) {
        return Standing::unknown;
    }
    if (!wanted.log_after) {
        return Standing::behind;
    }
    const LogPlace& place = *wanted.log_after;
    if (place.store_id != store_id_ || place.applied == 0) {
        return Standing::unknown;
    }
    if (std::max(place.applied, place.newest) > end_) {
        return Standing::ahead;
    }
    if (!holds(place.applied) || !holds(place.newest)) {
        return Standing::unknown;
    }
    return place.applied < end_ || has_other_quotas(poll) ? Standing::behind : Standing::level;
}

wire::PollReply ChangeFeed::reply_to(const wire::Poll& poll) const {
    wire::PollReply reply{.quota_digest = quota_digest_};
    Changes& changes = reply.changes;
    if (poll.wanted.quota_uses || has_other_quotas(poll)) {
        changes.quota_uses = quota_uses_;
    }
    if (!poll.wanted.log_after) {
        return reply;
    }
    const Position applied = poll.wanted.log_after->applied;
    LogPage& page = changes.log;
    page = {.end = applied, .store_id = store_id_};
    reply.new_blocks.emplace();
    auto stretch = std::ranges::upper_bound(stretches_, applied, {}, [](const Stretch& each) { return each.page.end; });
    for (std::size_t bytes = 0; stretch != stretches_.end() && bytes < feed_bytes_in_reply; ++stretch) {
        std::ranges::copy_if(stretch->page.entries, std::back_inserter(page.entries),
                             [&](const LogEntry& entry) { return entry.position > applied; });
        if (poll.wanted.records) {
            std::ranges::copy(stretch->page.links, std::back_inserter(page.links));
        }
        if (reply.new_blocks && stretch->blocks) {
            std::ranges::copy(stretch->blocks->blocks, std::back_inserter(reply.new_blocks->blocks));
        } else {
            reply.new_blocks.reset();
        }
        page.end = stretch->page.end;
        bytes += stretch->bytes;
    }
    keep_last_of_each_key(page.links);
    changes.has_more = page.end < end_;
    changes.time = current_precise_time();
    return reply;
}

void ChangeFeed::unpark(Waiter& waiter) {
    parked_.erase(&waiter);
    waking_.erase(&waiter);
}

void ChangeFeed::retire() {
    is_retired_ = true;
    wake_all();
}

void ChangeFeed::stop() {
    timer_->cancel();
    wake_timer_->cancel();
    lane_.close();
}

// An edge takes a reply as proof that it is current, so the feed gives one only while it is current itself.
bool ChangeFeed::is_level() const {
    const Instant now = loop_.now();
    return end_ != 0 && freshness_.is_current(now) && now - level_at_ <= feed_may_lag;
}

bool ChangeFeed::holds(Position position) const {
    const auto stretch =
        std::ranges::lower_bound(stretches_, position, {}, [](const Stretch& each) { return each.page.end; });
    if (stretch == stretches_.end()) {
        return position == end_;
    }
    return position == stretch->after ||
           std::ranges::binary_search(stretch->page.entries, position, {}, &LogEntry::position);
}

bool ChangeFeed::has_other_quotas(const wire::Poll& poll) const {
    return quota_digest_ != 0 && quota_digest_ != poll.quota_digest;
}

void ChangeFeed::tick() {
    const Instant now = loop_.now();
    if (parked_.empty() && !is_reading_ && now - asked_at_ > feed_is_kept) {
        return start_over();
    }
    timer_->fire_in(feed_tick);
    const bool has_news = freshness_.head() > end_;
    if (!has_news) {
        level_at_ = now;
    }
    if (const bool wants_quotas = now - quotas_read_at_ >= feed_quota_interval;
        (has_news || wants_quotas) && !is_reading_ && now >= resume_at_ && !freshness_.store_is_down()) {
        begin_reading(has_news, wants_quotas);
    }
    if (!is_level()) {
        wake_all();
    }
}

void ChangeFeed::start_over() {
    stretches_.clear();
    bytes_ = 0;
    store_id_ = freshness_.store_id();
    end_ = freshness_.cursor();
    level_at_ = loop_.now();
    quota_digest_ = 0;
}

void ChangeFeed::begin_reading(bool log, bool quotas) {
    const LogPlace place{.store_id = store_id_, .applied = end_, .newest = end_, .is_hearsay = true};
    is_reading_ = lane_.submit([this, place, log, quotas] {
        const auto reading = std::make_shared<Reading>(Reading{current_instant()});
        try {
            if (log) {
                reading->stretch = read_stretch(place, reading->has_more);
            }
            if (quotas) {
                reading->quota_uses = origin_.changes({.quota_uses = true}).quota_uses;
            }
        } catch (const std::exception& error) {
            reading->failed = true;
            complain_(Severity::warning, concat("cannot read the changes for edges: ", error.what()));
        }
        loop_.post([this, reading] { finish_reading(*reading); });
    });
}

ChangeFeed::Stretch ChangeFeed::read_stretch(const LogPlace& place, bool& has_more) {
    Changes changes = origin_.changes({.log_after = place, .records = true});
    has_more = changes.has_more;
    Stretch stretch{place.applied, std::move(changes.log), BlockPage()};
    if (std::ranges::any_of(stretch.page.entries, changes_access)) {
        Changes blocks = origin_.changes({.blocks_after = {{place.applied, std::numeric_limits<std::int64_t>::max()}}});
        stretch.bytes = 2 * feed_item_bytes * blocks.blocks.blocks.size();
        stretch.blocks = blocks.has_more ? std::nullopt : std::optional(std::move(blocks.blocks));
    }
    stretch.bytes += bytes_of_page(stretch.page);
    return stretch;
}

void ChangeFeed::finish_reading(Reading& reading) {
    is_reading_ = false;
    const std::pair before(end_, quota_digest_);
    if (reading.quota_uses) {
        quota_uses_ = std::move(*reading.quota_uses);
        quota_digest_ = digest_of_quotas(quota_uses_);
        quotas_read_at_ = reading.began;
    }
    const bool is_broken = reading.stretch && (reading.stretch->page.has_gap || reading.stretch->page.was_restored);
    if (is_broken) {
        start_over();
    } else if (reading.stretch && reading.stretch->page.end > end_) {
        level_at_ = reading.has_more ? level_at_ : std::max(level_at_, reading.began);
        end_ = reading.stretch->page.end;
        bytes_ += stretches_.emplace_back(std::move(*reading.stretch)).bytes;
        for (; bytes_ > most_feed_bytes && stretches_.size() > 1; stretches_.pop_front()) {
            bytes_ -= stretches_.front().bytes;
        }
    }
    if (reading.failed || is_broken) {
        resume_at_ = loop_.now() + feed_retry_pause;
    }
    if (is_broken || before != std::pair(end_, quota_digest_)) {
        wake_all();
    }
}

void ChangeFeed::wake_all() {
    waking_.merge(parked_);
    wake_some();
}

// One at a time, since answering a request may end others on its connection. Large replies to many edges are spread
// over turns of the loop, so that visitors are served in between.
void ChangeFeed::wake_some() {
    const Instant deadline = current_instant() + longest_waking;
    while (!waking_.empty() && current_instant() < deadline) {
        waking_.extract(waking_.begin()).value()->on_wake();
    }
    if (!waking_.empty()) {
        wake_timer_->fire_in(1ms);
    }
}

}  // namespace shortlink
