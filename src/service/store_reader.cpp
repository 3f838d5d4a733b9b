#include "service/store_reader.hpp"

#include "core/record.hpp"
#include "core/text.hpp"
#include "service/log_follower.hpp"
#include "store/link_table.hpp"

namespace shortlink {
namespace {

constexpr std::size_t largest_batch = 256;

// A near store answers within this time, and serves one large batch far cheaper than several small ones. For
// a distant store, further batches go out beside the first, so that a miss costs about one round trip.
constexpr std::chrono::milliseconds batch_patience{3};

}  // namespace

StoreReader::StoreReader(Node& node, Receiver receiver)
    : node_(node), receiver_(std::move(receiver)), timer_(node.loop.make_timer([this] { dispatch(); })) {}

void StoreReader::ask(Lookup& lookup) {
    lookup.reading = false;
    waiting_.push_back(&lookup);
    timer_->fire_soon();
}

void StoreReader::dispatch() {
    if (node_.zone.freshness().store_is_down()) {
        const std::vector<Lookup*> batch(waiting_.begin(), waiting_.end());
        waiting_.clear();
        deliver(batch, {});
        return;
    }
    while (!waiting_.empty() && batches_out_ < node_.settings.store.connections) {
        const std::chrono::milliseconds wait = last_sent_ + batch_patience - current_instant();
        if (batches_out_ > 0 && waiting_.size() < largest_batch && wait.count() > 0) {
            timer_->fire_in(wait);
            return;
        }
        send_batch();
    }
}

void StoreReader::send_batch() {
    std::vector<Lookup*> batch;
    std::vector<std::string> keys;
    for (; !waiting_.empty() && batch.size() < largest_batch; waiting_.pop_front()) {
        batch.push_back(waiting_.front());
        batch.back()->reading = true;
        keys.push_back(batch.back()->key);
    }
    // The thread only carries the lookups' addresses back to the loop.
    const bool sent = node_.lookup_lane.submit([this, batch, keys = std::move(keys)]() mutable {
        node_.loop.post([this, batch = std::move(batch), reads = read_links(keys)] {
            --batches_out_;
            timer_->fire_soon();
            deliver(batch, reads);
        });
    });
    if (sent) {
        ++batches_out_;
        last_sent_ = current_instant();
    } else {
        deliver(batch, {});
    }
}

void StoreReader::deliver(const std::vector<Lookup*>& batch, const std::vector<StoreRead>& reads) {
    const StoreRead failed;
    for (std::size_t i = 0; i < batch.size(); ++i) {
        receiver_(*batch[i], reads.empty() ? failed : reads[i]);
    }
}

std::vector<StoreRead> StoreReader::read_links(const std::vector<std::string>& keys) {
    try {
        node_.follower->ensure_started();
        const Position as_of = node_.zone.freshness().head();
        node_.zone.counters().add(Counter::store_reads);
        const LinksByKey links =
            node_.store.read(Purpose::lookup, [&](Connection& db) { return load_links(db, keys); });
        std::vector<StoreRead> reads(keys.size(), {Answer::Kind::absent});
        for (std::size_t i = 0; i < keys.size(); ++i) {
            if (const auto link = links.find(keys[i]); link != links.end()) {
                reads[i] = {Answer::Kind::found, encode_record(link->second), as_of};
                if (!is_sound_record(reads[i].record)) {
                    complain_(Severity::error, concat("the stored link ", quote(keys[i]), " is damaged"));
                    reads[i] = {};
                }
            }
        }
        return reads;
    } catch (const std::exception& error) {
        complain_(Severity::error, concat("a lookup failed: ", error.what()));
        return {};
    }
}

}  // namespace shortlink
