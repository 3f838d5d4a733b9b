#include "core/net/ip_range.hpp"

#include <arpa/inet.h>

#include <algorithm>

#include "core/text/text.hpp"

namespace shortlink {

IpRange IpRange::widened(unsigned prefix) const {
    IpRange range{bytes, static_cast<std::uint8_t>(prefix)};
    if (prefix < all_bits) {
        range.bytes[prefix / 8] &= static_cast<std::uint8_t>(0xff00U >> (prefix % 8));
        std::fill(range.bytes.begin() + prefix / 8 + 1, range.bytes.end(), 0);
    }
    return range;
}

std::optional<IpRange> parse_ip_range(std::string_view text) {
    const std::size_t slash = text.find('/');
    const std::string address(text.substr(0, slash));
    const bool is_ipv6 = contains(address, ":");
    const std::int64_t bits = is_ipv6 ? 128 : 32;
    const std::int64_t prefix =
        slash == std::string_view::npos ? bits : parse_integer(text.substr(slash + 1)).value_or(-1);
    std::array<char, 16> bytes{};
    if (prefix < 0 || prefix > bits || has_control(address) || contains(text, "-") ||
        inet_pton(is_ipv6 ? AF_INET6 : AF_INET, address.c_str(), bytes.data()) != 1) {
        return std::nullopt;
    }
    return IpRange::of_address({bytes.data(), static_cast<std::size_t>(bits / 8)})
        .widened(static_cast<unsigned>(IpRange::all_bits - bits + prefix));
}

std::string format_ip_range(const IpRange& range) {
    const unsigned skipped = range.is_ipv4() ? IpRange::ipv4_offset : 0;
    std::array<char, INET6_ADDRSTRLEN> text{};
    inet_ntop(range.is_ipv4() ? AF_INET : AF_INET6, &range.bytes[skipped / 8], text.data(), text.size());
    return concat(std::string_view(text.data()), "/", range.length - skipped);
}

std::string subscriber_of(std::string_view address) {
    const std::optional<IpRange> range = parse_ip_range(address);
    return range ? std::string(range->subscriber().as_bytes()) : std::string(address);
}

}  // namespace shortlink
