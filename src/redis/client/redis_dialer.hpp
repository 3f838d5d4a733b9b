// What all connections to Redis need before they can open: names resolved off the loop, and the trusted authorities.
// Event loop only.
#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <string>

#include "cache/zone.hpp"
#include "core/settings/settings.hpp"
#include "redis/protocol/tls.hpp"
#include "runtime/event_loop.hpp"
#include "runtime/lane.hpp"

namespace shortlink {

class RedisDialer {
public:
    // Gets a sockaddr's bytes, or nothing if the name does not resolve.
    using Resolved = std::function<void(std::string)>;

    RedisDialer(const RedisSettings& settings, EventLoop& loop, Threads& threads, Zone& zone);

    const RedisSettings& settings() const { return settings_; }
    EventLoop& loop() const { return loop_; }
    void count_error() { zone_.counters().add(Counter::redis_errors); }
    Conditions& conditions() const { return zone_.conditions(); }

    // Calls `resolved` later, unless it has been destroyed by then. Successive attempts take a name's addresses in
    // turn. False if too many names are waiting.
    bool resolve(const Address& address, std::uint64_t attempt, const std::weak_ptr<Resolved>& resolved);

    // Empty without ssl_ca=. Throws std::runtime_error if that file cannot be used.
    std::optional<TlsSession> start_tls(const Address& address);

    void close() { name_lane_.close(); }

private:
    const RedisSettings& settings_;
    EventLoop& loop_;
    Zone& zone_;
    Lane name_lane_;
    std::optional<TlsTrust> trust_;
};

}  // namespace shortlink
