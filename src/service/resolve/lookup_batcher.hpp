// Gathers waiting lookups into batches, and reads each batch on a thread of a lane. Event loop only.
#pragma once

#include <deque>
#include <functional>
#include <memory>
#include <vector>

#include "runtime/event_loop.hpp"
#include "runtime/lane.hpp"
#include "service/resolve/lookup.hpp"

namespace shortlink {

struct LinkBatch {
    std::vector<std::string> keys;
    Instant asked_at;  // When the last of the waiting requests came.
};

class LookupBatcher {
public:
    // The only part that runs on a pool thread. Returns one read for each key.
    using Read = std::function<std::vector<LinkRead>(const LinkBatch&)>;

    // While `is_futile` says so, lookups are answered `unknown` without a read.
    LookupBatcher(EventLoop& loop, Lane& lane, std::size_t most_batches, Read read, std::function<bool()> is_futile);

    void ask(Lookup& lookup);

private:
    void dispatch();
    // How long after the last batch the next one may go out.
    std::chrono::milliseconds patience() const;
    bool send_batch();
    void deliver(const std::vector<Lookup*>& batch, const std::vector<LinkRead>& reads);

    EventLoop& loop_;
    Lane& lane_;
    std::size_t most_batches_;
    Read read_;
    std::function<bool()> is_futile_;
    std::unique_ptr<Timer> timer_;
    std::deque<Lookup*> waiting_;
    std::size_t batches_out_ = 0;
    std::size_t missing_batches_ = 0;  // How many in a row found fewer than half of their keys.
    Instant last_sent_;
};

}  // namespace shortlink
