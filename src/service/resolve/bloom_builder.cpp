#include "service/resolve/bloom_builder.hpp"

#include "core/base/log.hpp"
#include "core/text/text.hpp"

namespace shortlink {
namespace {

constexpr std::size_t bloom_page = 10'000;
constexpr std::chrono::milliseconds bloom_pause{100};
constexpr std::chrono::seconds bloom_lease{5};

class BloomBuilder {
public:
    BloomBuilder(const BloomSettings& settings, Zone& zone, Origin& origin)
        : settings_(settings), zone_(zone), origin_(origin), filter_(zone.bloom()), freshness_(zone.freshness()) {}

    // True if there is more to do. After an exception, the next call goes on from the same key.
    bool step() {
        if (filter_.is_overfull()) {
            warn_once();
            return false;
        }
        if (filter_.is_built_since(freshness_.reset_at()) || freshness_.store_is_down() || !hold_build()) {
            return false;
        }
        const std::vector<ListedLink> links = origin_.scan({last_key_, bloom_page});
        for (const ListedLink& link : links) {
            filter_.add(zone_.folded_hash(link.key));
        }
        if (links.empty()) {
            finish();
            return false;
        }
        last_key_ = links.back().key;
        filter_.renew_build(current_instant() + bloom_lease);
        return true;
    }

private:
    // Starts a scan, unless one that still counts is under way here or in another worker.
    bool hold_build() {
        const Position least = std::max<Position>(freshness_.reset_at(), 1);
        if (began_at_ >= least) {
            return true;
        }
        const Position cursor = freshness_.cursor();
        if (cursor < least || (began_at_ == 0 && !filter_.claim_build(current_instant(), bloom_lease))) {
            return false;
        }
        began_at_ = cursor;
        started_ = current_instant();
        last_key_.clear();
        return true;
    }

    void finish() {
        filter_.finish_build(std::exchange(began_at_, 0));
        filter_.renew_build({});
        log(Severity::notice, concat("the Bloom filter is built: about ", filter_.count(), " codes in ",
                                     (current_instant() - started_).count(), " ms"));
    }

    void warn_once() {
        if (!std::exchange(warned_, true)) {
            log(Severity::warning, concat("the Bloom filter is not used, as there are more than ", settings_.links,
                                          " codes; raise links= in shortlink_bloom"));
        }
    }

    const BloomSettings& settings_;
    Zone& zone_;
    Origin& origin_;
    BloomFilter& filter_;
    Freshness& freshness_;
    Position began_at_ = 0;  // Zero while this worker is not building.
    Instant started_;
    std::string last_key_;
    bool warned_ = false;
};

}  // namespace

void start_bloom_builder(const BloomSettings& settings, Zone& zone, Threads& threads, Origin& origin) {
    threads.repeat("sl-bloom", bloom_pause,
                   [builder = BloomBuilder(settings, zone, origin)]() mutable { return builder.step(); });
}

}  // namespace shortlink
