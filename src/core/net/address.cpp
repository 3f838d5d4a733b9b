#include "core/net/address.hpp"

#include <arpa/inet.h>
#include <sys/un.h>

#include <algorithm>

#include "core/text/text.hpp"

namespace shortlink {

std::optional<Address> parse_address(std::string_view text) {
    if (text.starts_with("unix:")) {
        const std::string_view path = text.substr(5);
        if (path.empty() || path.size() >= sizeof sockaddr_un::sun_path) {
            return std::nullopt;
        }
        return Address{std::string(path), 0};
    }
    const std::size_t colon = text.rfind(':');
    const std::int64_t port = colon == std::string_view::npos ? 0 : parse_integer(text.substr(colon + 1)).value_or(0);
    if (port < 1 || port > 65535 || colon == 0) {
        return std::nullopt;
    }
    std::string host(text.substr(0, colon));
    if (host.starts_with('[') && host.ends_with(']')) {
        host = host.substr(1, host.size() - 2);
        in6_addr parsed{};
        if (inet_pton(AF_INET6, host.c_str(), &parsed) != 1) {
            return std::nullopt;
        }
    } else if (!std::all_of(host.begin(), host.end(),
                            [](char c) { return is_alphanumeric(c) || c == '.' || c == '-' || c == '_'; })) {
        return std::nullopt;
    }
    return Address{host, static_cast<std::uint16_t>(port)};
}

std::string format_address(const Address& address) {
    if (address.is_unix()) {
        return "unix:" + address.host;
    }
    return contains(address.host, ":") ? concat("[", address.host, "]:", address.port)
                                       : concat(address.host, ":", address.port);
}

}  // namespace shortlink
