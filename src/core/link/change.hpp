// What the change log says about one commit. Plain data, so any thread.
#pragma once

#include <algorithm>
#include <string>
#include <vector>

#include "core/link/link.hpp"

namespace shortlink {

struct Change {
    // The numbers are stored. A reader takes a kind that it does not know for a reset.
    enum class Kind {
        created = 0,        // Absence is never cached, so this outdates only what the code's other spellings reached.
        edited = 1,         // Or deleted.
        access = 2,         // A user, a key, a block, or a node's choice of purges.
        reset = 3,          // Nothing that was cached before counts.
        created_alone = 4,  // No other spelling of the code exists, so this outdates nothing.
    };

    bool is_creation() const { return kind == Kind::created || kind == Kind::created_alone; }

    Kind kind;
    std::string key{};  // A link_key(), for a creation or an edit.
};

struct LogEntry {
    bool has_reset() const { return std::ranges::find(changes, Change::Kind::reset, &Change::kind) != changes.end(); }

    Position position;
    std::vector<Change> changes;
};

// Positions follow the store's clock, in microseconds.
inline Position position_at(PreciseTime time) {
    return static_cast<Position>(std::max<std::int64_t>(time.time_since_epoch().count(), 0));
}

// They never fall, so after a clock has jumped ahead and back, they say nothing of time until the clock catches up.
inline bool is_ahead_of_clock(Position position, Position now) { return position > now + 1'000'000; }

}  // namespace shortlink
