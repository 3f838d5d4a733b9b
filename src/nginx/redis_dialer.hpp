// What all connections to Redis need before they can open: names resolved off the loop, and the trusted authorities.
// Event loop only.
#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <string>

#include "redis/tls.hpp"
#include "service/node.hpp"

namespace shortlink {

class RedisDialer {
public:
    // Gets a sockaddr's bytes, or nothing if the name does not resolve.
    using Resolved = std::function<void(std::string)>;

    explicit RedisDialer(Node& node);

    Node& node() const { return node_; }

    // Calls `resolved` later, unless it has been destroyed by then. Successive attempts take a name's addresses in
    // turn. False if too many names are waiting.
    bool resolve(const Address& address, std::uint64_t attempt, const std::weak_ptr<Resolved>& resolved);

    // Empty without ssl_ca=. Throws std::runtime_error if that file cannot be used.
    std::optional<TlsSession> start_tls(const Address& address);

    void close() { name_lane_.close(); }

private:
    Node& node_;
    Lane name_lane_;
    std::optional<TlsTrust> trust_;
};

}  // namespace shortlink
