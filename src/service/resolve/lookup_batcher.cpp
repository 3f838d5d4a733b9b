#include "service/resolve/lookup_batcher.hpp"

#include <algorithm>

#include "core/base/log.hpp"
#include "core/text/text.hpp"

namespace shortlink {
namespace {

constexpr std::size_t largest_batch = 256;

// A near store answers within this time, and serves one large batch far cheaper than several small ones. For
// a distant store, further batches go out beside the first, so that a miss costs about one round trip.
constexpr std::chrono::milliseconds batch_patience{3};

// Unknown codes are never cached, so a scan of them reaches the store however long it runs. Once one is
// noticed, a batch waits a little to fill.
constexpr std::size_t batches_to_notice_scan = 3;
constexpr std::size_t scan_batch = 24;
constexpr std::chrono::milliseconds scan_patience{25};

// A batch that never came back would keep its place among those that are out, and its codes could not be asked for
// again.
std::vector<LinkRead> read_or_fail(const LookupBatcher::Read& read, const LinkBatch& batch) {
    try {
        return read(batch);
    } catch (const std::exception& error) {
        static ThrottledLog complain;
        complain(Severity::error, concat("a lookup failed: ", error.what()));
        return std::vector<LinkRead>(batch.keys.size());
    }
}

}  // namespace

LookupBatcher::LookupBatcher(EventLoop& loop, Lane& lane, std::size_t most_batches, Read read,
                             std::function<bool()> is_futile)
    : loop_(loop),
      lane_(lane),
      most_batches_(most_batches),
      read_(std::move(read)),
      is_futile_(std::move(is_futile)),
      timer_(loop.make_timer([this] { dispatch(); })) {}

void LookupBatcher::ask(Lookup& lookup) {
    lookup.reading = false;
    waiting_.push_back(&lookup);
    timer_->fire_soon();
}

void LookupBatcher::dispatch() {
    if (is_futile_()) {
        const std::vector<Lookup*> batch(waiting_.begin(), waiting_.end());
        waiting_.clear();
        deliver(batch, std::vector<LinkRead>(batch.size()));
        return;
    }
    while (!waiting_.empty() && batches_out_ < most_batches_) {
        const std::chrono::milliseconds wait = last_sent_ + patience() - current_instant();
        if (wait.count() > 0 || !send_batch()) {
            timer_->fire_in(std::max(wait, std::chrono::milliseconds(1)));
            return;
        }
    }
}

std::chrono::milliseconds LookupBatcher::patience() const {
    if (missing_batches_ >= batches_to_notice_scan && waiting_.size() < scan_batch) {
        return scan_patience;
    }
    return batches_out_ > 0 && waiting_.size() < largest_batch ? batch_patience : std::chrono::milliseconds();
}

bool LookupBatcher::send_batch() {
    const auto end = waiting_.begin() + static_cast<std::ptrdiff_t>(std::min(waiting_.size(), largest_batch));
    std::vector<Lookup*> lookups(waiting_.begin(), end);
    LinkBatch batch;
    for (const Lookup* lookup : lookups) {
        batch.keys.push_back(lookup->key);
        batch.asked_at = std::max(batch.asked_at, lookup->asked_at);
    }
    // The thread only carries the lookups' addresses back to the loop.
    const bool sent = lane_.submit([this, lookups = std::move(lookups), batch = std::move(batch)]() mutable {
        loop_.post([this, lookups = std::move(lookups), reads = read_or_fail(read_, batch)] {
            --batches_out_;
            timer_->fire_soon();
            deliver(lookups, reads);
        });
    });
    if (sent) {
        std::for_each(waiting_.begin(), end, [](Lookup* lookup) { lookup->reading = true; });
        waiting_.erase(waiting_.begin(), end);
        ++batches_out_;
        last_sent_ = current_instant();
    }
    return sent;
}

void LookupBatcher::deliver(const std::vector<Lookup*>& batch, const std::vector<LinkRead>& reads) {
    std::size_t absent = 0;
    for (std::size_t i = 0; i < batch.size(); ++i) {
        absent += reads[i].presence == Presence::absent ? 1 : 0;
        // A copy, since the lookup may end inside the call.
        std::function(batch[i]->on_read)(reads[i]);
    }
    missing_batches_ = absent * 2 > batch.size() ? missing_batches_ + 1 : 0;
}

}  // namespace shortlink
