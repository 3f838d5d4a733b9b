#include "service/bloom_builder.hpp"

#include "core/log.hpp"
#include "core/text.hpp"
#include "store/key_scan.hpp"

namespace shortlink {
namespace {

constexpr std::size_t bloom_page = 10'000;
constexpr std::chrono::milliseconds bloom_pause{100};
constexpr std::chrono::seconds bloom_lease{5};

class BloomBuilder {
public:
    explicit BloomBuilder(Node& node) : node_(node), filter_(node.zone.bloom()), freshness_(node.zone.freshness()) {}

    // True if there is more to do. After an exception, the next call goes on from the same key.
    bool step() {
        if (filter_.is_overfull()) {
            warn_once();
            return false;
        }
        if (filter_.is_built_since(freshness_.reset_at()) || freshness_.store_is_down() || !hold_build()) {
            return false;
        }
        const std::vector<std::string> keys = node_.store.read(
            Purpose::general, [&](Connection& db) { return read_keys_after(db, last_key_, bloom_page); });
        for (const std::string& key : keys) {
            filter_.add(node_.zone.hash(key));
        }
        if (keys.empty()) {
            finish();
            return false;
        }
        last_key_ = keys.back();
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
            log(Severity::warning, concat("the Bloom filter is not used, as there are more than ",
                                          node_.settings.bloom->links, " codes; raise links= in shortlink_bloom"));
        }
    }

    Node& node_;
    BloomFilter& filter_;
    Freshness& freshness_;
    Position began_at_ = 0;  // Zero while this worker is not building.
    Instant started_;
    std::string last_key_;
    bool warned_ = false;
};

}  // namespace

void start_bloom_builder(Node& node) {
    if (node.settings.bloom) {
        node.threads.repeat("sl-bloom", bloom_pause,
                            [builder = BloomBuilder(node)]() mutable { return builder.step(); });
    }
}

}  // namespace shortlink
