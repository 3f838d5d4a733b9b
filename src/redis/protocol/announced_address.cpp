#include "redis/protocol/announced_address.hpp"

#include "core/text/text.hpp"

namespace shortlink {

std::optional<Address> announced_address(std::string_view host, std::int64_t port) {
    const bool bare_v6 = contains(host, ":") && !host.starts_with('[');
    std::optional<Address> address = parse_address(bare_v6 ? concat('[', host, "]:", port) : concat(host, ':', port));
    return address && !address->is_unix() ? address : std::nullopt;
}

}  // namespace shortlink
