// The addresses that Redis Cluster and Sentinel give for other servers. Any thread.
#pragma once

#include <cstdint>
#include <optional>
#include <string_view>

#include "core/net/address.hpp"

namespace shortlink {

// `host` is a name, or an IP address with or without brackets. Never yields a Unix socket.
std::optional<Address> announced_address(std::string_view host, std::int64_t port);

}  // namespace shortlink
