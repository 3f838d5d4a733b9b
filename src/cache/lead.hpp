// Which one of a node's workers does the work that recurs, such as polling the log. The others then need no connection
// while they are idle. Any thread of any worker.
//
// It is a short lease, so another worker takes over from one that has died or stands still. Two may lead for a moment,
// and the work must allow for that.
#pragma once

#include <atomic>
#include <chrono>
#include <cstdint>

#include "core/base/time.hpp"

namespace shortlink {

class Lead {
public:
    // In shared memory, where it starts out as zeros.
    struct Lease {
        std::atomic<std::uint64_t> workers;  // How many have ever started.
        std::atomic<std::uint64_t> holder;
        std::atomic<Instant> end;
    };

    // How often each worker calls take_or_renew().
    static constexpr std::chrono::milliseconds renewal{100};

    explicit Lead(Lease& lease) : lease_(lease), number_(++lease.workers) {}

    bool is_mine() const { return lease_.holder == number_; }

    void take_or_renew(Instant now) {
        Instant end = lease_.end;
        if ((is_mine() || now > end) && lease_.end.compare_exchange_strong(end, now + 4 * renewal)) {
            lease_.holder = number_;
        }
    }

    void give_up() {
        if (std::uint64_t own = number_; lease_.holder.compare_exchange_strong(own, 0)) {
            lease_.end = Instant();
        }
    }

private:
    Lease& lease_;
    std::uint64_t number_;
};

}  // namespace shortlink
