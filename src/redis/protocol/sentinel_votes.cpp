#include "redis/protocol/sentinel_votes.hpp"

#include <algorithm>

#include "core/text/text.hpp"
#include "redis/protocol/announced_address.hpp"

namespace shortlink {

std::string format_master_query(std::string_view name) {
    return format_command({"SENTINEL", "get-master-addr-by-name", name});
}

std::optional<Address> parse_master_address(const Reply& reply) {
    if (reply.items.size() != 2) {
        return std::nullopt;
    }
    return announced_address(reply.items[0].text, parse_integer(reply.items[1].text).value_or(0));
}

std::optional<Address> elect_master(std::span<const std::optional<Address>> votes,
                                    const std::optional<Address>& incumbent) {
    const auto support = [&](const std::optional<Address>& candidate) {
        return candidate ? std::count(votes.begin(), votes.end(), candidate) : 0;
    };
    std::optional<Address> winner = incumbent;
    for (const std::optional<Address>& vote : votes) {
        if (support(vote) > support(winner)) {
            winner = vote;
        }
    }
    return winner;
}

}  // namespace shortlink
