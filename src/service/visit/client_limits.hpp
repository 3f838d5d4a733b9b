// Address blocks and shortlink_limit, which come first in every visit and every API request. Event loop only.
#pragma once

#include <functional>
#include <optional>
#include <span>
#include <string>

#include "cache/block_list.hpp"
#include "cache/rate_counters.hpp"
#include "cache/zone.hpp"
#include "core/base/problem.hpp"

namespace shortlink {

// One shortlink_limit.
struct RateLimit {
    Rate rate;
    std::string name;  // Where it stands, and its arguments. Its counters go by this.
};

// The key= of the limit at that place. One that has none counts by the client's address.
using LimitKey = std::function<std::optional<std::string_view>(std::size_t index)>;

// In all three, `address` has 4 or 16 bytes, or none on a Unix socket.

inline bool is_address_blocked(const BlockList& blocks, std::string_view address) {
    return blocks.has(Block::Kind::address) && !address.empty() && blocks.blocks_address(IpRange::of_address(address));
}

inline Refusal check_address(const BlockList& blocks, std::string_view address) {
    if (is_address_blocked(blocks, address)) {
        return Problem{Error::blocked, "this address is blocked"};
    }
    return {};
}

// Limits with a ban count every request. The others count only what is let in.
Refusal apply_limits(Zone& zone, std::span<const RateLimit> limits, const LimitKey& key_of, std::string_view address,
                     Instant now);

}  // namespace shortlink
