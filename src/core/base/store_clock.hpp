// Keeps current_time() on the store's clock, so that a machine with a wrong date writes and deletes nothing by it.
// Any thread.
//
// The node keeps the distance from its monotonic clock to the store's, and corrects it with each poll and each
// transaction. A step of the machine's date therefore changes nothing.
#pragma once

#include <atomic>

#include "core/base/time.hpp"

namespace shortlink {

// Lies in shared memory, and starts out as zeros.
struct StoreClock {
    std::atomic<std::chrono::microseconds> offset;  // Zero while only the machine's date is known.
    std::atomic<bool> is_measured;                  // Otherwise the offset is a guess.
    std::atomic<bool> skew_is_logged;
};

// Set before the worker starts its threads. Null where the store has no clock but this machine's, as with SQLite.
inline StoreClock* store_clock = nullptr;

// current_precise_time(), for a caller that has read both of the machine's clocks already.
template <typename Duration>
PreciseTime store_time_at(std::chrono::time_point<std::chrono::steady_clock, Duration> instant, PreciseTime date) {
    constexpr std::chrono::microseconds unknown{};
    const auto offset = store_clock == nullptr ? unknown : store_clock->offset.load(std::memory_order_relaxed);
    return offset == unknown
               ? date
               : PreciseTime(std::chrono::floor<std::chrono::microseconds>(instant.time_since_epoch()) + offset);
}

// Make one just before asking the store for its time.
class ClockQuestion {
public:
    // The store's clock showed `time` at some moment since then.
    void take_answer(PreciseTime time) const;

private:
    std::chrono::steady_clock::time_point asked_at_ = std::chrono::steady_clock::now();
};

// For a node that starts and may not reach its store: goes by what it knew at its last contact, when the machine's
// date was ahead by `skew`. Returns how long ago that contact seems to be.
std::chrono::microseconds guess_store_time(PreciseTime last_contact, std::chrono::microseconds skew);

// False until the store has told its time to this node.
bool knows_store_time();

// How far the machine's date is ahead of the store's clock.
std::chrono::microseconds clock_skew();
bool is_clock_skewed();

// Logs a skew once when it begins, and once when it ends.
void log_clock_skew();

}  // namespace shortlink
