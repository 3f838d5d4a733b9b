// Where a Redis or MySQL server listens. Any thread.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

namespace shortlink {

struct Address {
    std::string host;  // A name, an IP address without brackets, or the path of a Unix socket.
    std::uint16_t port = 0;

    bool is_unix() const { return port == 0; }
    bool operator==(const Address&) const = default;
};

// `host:port`, `[v6]:port` or `unix:PATH`.
std::optional<Address> parse_address(std::string_view text);
std::string format_address(const Address& address);

}  // namespace shortlink
