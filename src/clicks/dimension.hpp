// What clicks are broken down by. Any thread.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>
#include <utility>

namespace shortlink {

// The numbers are stored.
enum class Dimension : std::uint8_t {
    referrer = 0,
    browser = 1,
    system = 2,
    device = 3,
    language = 4,
    country = 5,
    channel = 6,
    destination = 7,  // Only for one link.
    campaign = 8,     // Only across links. Its values are campaign_cell()s.
    link = 9,         // Only across links. Its values are codes.
};

inline constexpr std::size_t dimension_count = 10;

// How many values a stored summary keeps.
constexpr std::size_t most_values(Dimension dimension) {
    return dimension == Dimension::campaign || dimension == Dimension::link ? 1000 : 250;
}

// Neither part holds a control character.
inline std::string campaign_cell(std::string_view campaign, std::string_view channel) {
    return std::string(campaign).append(1, '\n').append(channel);
}

inline std::pair<std::string_view, std::string_view> split_campaign_cell(std::string_view cell) {
    return {cell.substr(0, cell.find('\n')), cell.substr(cell.find('\n') + 1)};
}

struct ValueCount {
    std::string value;
    std::uint64_t clicks = 0;
};

}  // namespace shortlink
