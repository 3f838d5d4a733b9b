// Clients' IP addresses, and ranges of them. Any thread.
#pragma once

#include <array>
#include <cstdint>
#include <cstring>
#include <optional>
#include <string>
#include <string_view>

namespace shortlink {

// IPv4 is held as ::ffff:a.b.c.d, so that it is the same client on a socket of either kind.
struct IpRange {
    static constexpr unsigned all_bits = 128;
    static constexpr unsigned ipv4_offset = 96;
    static constexpr std::array<std::uint8_t, 12> ipv4_prefix{0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0xff, 0xff};

    std::array<std::uint8_t, 16> bytes{};
    std::uint8_t length = all_bits;  // Of the prefix, in bits. The bits after it are zero.

    // From the 4 or 16 bytes of one address, in network order.
    static IpRange of_address(std::string_view address) {
        IpRange range;
        std::memcpy(range.bytes.data(), ipv4_prefix.data(), ipv4_prefix.size());
        std::memcpy(range.bytes.data() + range.bytes.size() - address.size(), address.data(), address.size());
        return range;
    }

    bool is_ipv4() const { return std::memcmp(bytes.data(), ipv4_prefix.data(), ipv4_prefix.size()) == 0; }
    // The range of that prefix length around this one.
    IpRange widened(unsigned prefix) const;
    // What counts as one client: an IPv4 address, or the /64 that an IPv6 subscriber can roam in.
    IpRange subscriber() const { return is_ipv4() ? *this : widened(64); }
    // Valid while this object is.
    std::string_view as_bytes() const { return {reinterpret_cast<const char*>(this), sizeof *this}; }

    bool operator==(const IpRange&) const = default;
};

// An address, or CIDR notation. Bits after the prefix are dropped.
std::optional<IpRange> parse_ip_range(std::string_view text);
// Always with the prefix length.
std::string format_ip_range(const IpRange& range);

// Equal for all addresses of one subscriber, for counting their attempts. Other text stays as it is.
std::string subscriber_of(std::string_view address);

}  // namespace shortlink
