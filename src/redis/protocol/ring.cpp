#include "redis/protocol/ring.hpp"

#include <xxhash.h>

#include <algorithm>

#include "core/text/text.hpp"

namespace shortlink {
namespace {

// A share's standard deviation is then at most 1/64 of its mean.
constexpr std::size_t points_per_member = 4096;

std::uint64_t ring_hash(std::string_view text) { return XXH3_64bits(text.data(), text.size()); }

}  // namespace

Ring::Ring(std::span<const Address> members) {
    points_.reserve(members.size() * points_per_member);
    for (std::size_t member = 0; member < members.size(); ++member) {
        const std::string name = format_address(members[member]);
        for (std::size_t point = 0; point < points_per_member; ++point) {
            points_.push_back({ring_hash(concat(name, '#', point)), member});
        }
    }
    std::sort(points_.begin(), points_.end(), [](const Point& a, const Point& b) { return a.hash < b.hash; });
}

std::size_t Ring::place_of(std::string_view key) const {
    const auto found = std::partition_point(points_.begin(), points_.end(),
                                            [hash = ring_hash(key)](const Point& point) { return point.hash < hash; });
    return static_cast<std::size_t>(found - points_.begin());
}

}  // namespace shortlink
