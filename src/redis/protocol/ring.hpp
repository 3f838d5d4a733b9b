// Consistent hashing: which member of a ring of Redis servers holds a key. Read-only once made, so any thread.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string_view>
#include <vector>

#include "core/net/address.hpp"

namespace shortlink {

// A member's share depends on its address alone, not on its place in the list. All nodes of a fleet must agree on
// it, also across releases, so the hash and the number of points must not change.
class Ring {
public:
    explicit Ring(std::span<const Address> members);

    // The index of the first member at or after the key's place that `is_usable` accepts.
    template <typename Usable>
    std::optional<std::size_t> find(std::string_view key, Usable is_usable) const {
        const std::size_t start = place_of(key);
        for (std::size_t step = 0; step < points_.size(); ++step) {
            const std::size_t member = points_[(start + step) % points_.size()].member;
            if (is_usable(member)) {
                return member;
            }
        }
        return std::nullopt;
    }

private:
    struct Point {
        std::uint64_t hash;
        std::size_t member;
    };

    std::size_t place_of(std::string_view key) const;

    std::vector<Point> points_;
};

}  // namespace shortlink
