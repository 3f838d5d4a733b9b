// Which of the conditions in condition_table.hpp hold on this node. Any thread of any worker.
//
// However many workers and requests meet a condition, the log has one line at its start, one at its end, and between
// them sums at growing intervals.
#pragma once

#include <atomic>
#include <cstddef>
#include <cstdint>
#include <span>
#include <string_view>

#include "core/base/time.hpp"

namespace shortlink {

enum class Condition : std::size_t;

class Conditions {
    struct alignas(64) State {
        std::atomic<Instant> since;  // Zero while it does not hold.
        std::atomic<Instant> raised_at;
        std::atomic<Instant> quiet_until;
        std::atomic<std::uint64_t> count;
        std::atomic<bool> start_is_logged;
    };

public:
    static constexpr std::size_t capacity = 32;
    static constexpr std::size_t memory_size = capacity * sizeof(State);

    explicit Conditions(std::span<std::byte> memory) : states_(reinterpret_cast<State*>(memory.data()), capacity) {}

    // Call it each time that the condition is met. `amount` is in the unit of its row.
    void raise(Condition condition, std::string_view cause, std::uint64_t amount = 1, Instant now = current_instant());
    void clear(Condition condition, Instant now = current_instant());
    // For the result of a check: an empty `objection` clears the condition.
    void report(Condition condition, std::string_view objection) {
        objection.empty() ? clear(condition) : raise(condition, objection);
    }

    bool holds(Condition condition) const { return state_of(condition).since.load() != Instant(); }

    // Clears those that end by not being raised any more. For about once a second.
    void clear_lapsed(Instant now);

private:
    State& state_of(Condition condition) const { return states_[static_cast<std::size_t>(condition)]; }

    std::span<State> states_;
};

}  // namespace shortlink
