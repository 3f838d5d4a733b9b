// Empties one webhook's queue, round by round. One thread at a time, and not the event loop; throws StoreError.
#pragma once

#include <functional>

#include "cache/counters.hpp"
#include "core/base/log.hpp"
#include "service/webhooks/round.hpp"
#include "store/store.hpp"

namespace shortlink {

class Courier {
public:
    Courier(Store& store, Counters& counters, std::int64_t hook_id)
        : store_(store), counters_(counters), hook_id_(hook_id) {}

    // Returns once nothing is due, or `may_go_on` says no.
    void deliver(const std::function<bool()>& may_go_on);

private:
    void record(const Round& round);
    void report(const Round& round);

    Store& store_;
    Counters& counters_;
    std::int64_t hook_id_;
    Sender sender_;
    std::size_t width_ = 1;
    bool has_failed_ = false;
    ThrottledLog complain_;
};

}  // namespace shortlink
