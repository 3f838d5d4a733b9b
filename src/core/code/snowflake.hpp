// Snowflake numbers: 42 bits of milliseconds since 2024, 10 of a node number, and 12 of a sequence. One thread.
#pragma once

#include <algorithm>
#include <cstdint>
#include <optional>

#include "core/base/time.hpp"

namespace shortlink {

inline constexpr std::uint64_t snowflake_nodes = 1024;

inline std::uint64_t snowflake_millisecond(PreciseTime time) {
    constexpr Time epoch = from_unix(1704067200);
    const auto since = std::chrono::floor<std::chrono::milliseconds>(time - epoch);
    return static_cast<std::uint64_t>(std::max<std::int64_t>(since.count(), 0));
}

// The sole use of a node number for a span of milliseconds. That makes the numbers unique, whatever any clock says.
class SnowflakeLease {
public:
    SnowflakeLease() = default;
    SnowflakeLease(std::uint64_t node, std::uint64_t first_millisecond, std::uint64_t milliseconds)
        : node_(node),
          next_(first_millisecond << sequence_bits),
          end_((first_millisecond + milliseconds) << sequence_bits) {}

    // Greater than all before it, also when the clock has stepped back. Empty once the span is over.
    std::optional<std::uint64_t> take(std::uint64_t millisecond) {
        const std::uint64_t tick = std::max(next_, millisecond << sequence_bits);
        if (tick >= end_) {
            return std::nullopt;
        }
        next_ = tick + 1;
        return ((tick >> sequence_bits) * snowflake_nodes + node_) << sequence_bits | (tick % (1U << sequence_bits));
    }

private:
    static constexpr unsigned sequence_bits = 12;

    std::uint64_t node_ = 0;
    std::uint64_t next_ = 0;  // The millisecond and the sequence, as one number.
    std::uint64_t end_ = 0;
};

}  // namespace shortlink
