// What the Sentinels say that the master is, and whom to believe when they differ. Any thread.
#pragma once

#include <optional>
#include <span>

#include "core/net/address.hpp"
#include "redis/protocol/protocol.hpp"

namespace shortlink {

// The command that asks a Sentinel for a master, and the address in its reply.
std::string format_master_query(std::string_view name);
std::optional<Address> parse_master_address(const Reply& reply);

// The address with the most votes; a silent Sentinel has none. `incumbent` wins a tie, and stays if nobody votes.
std::optional<Address> elect_master(std::span<const std::optional<Address>> votes,
                                    const std::optional<Address>& incumbent);

}  // namespace shortlink
