// Connections to servers that are discovered at run time, and that come and go. Event loop only.
#pragma once

#include <map>
#include <memory>
#include <span>
#include <string>

#include "redis/client/redis_connection.hpp"

namespace shortlink {

class RedisPool {
public:
    explicit RedisPool(RedisDialer& dialer) : dialer_(dialer) {}

    // Valid until a sweep() that does not keep it.
    RedisConnection& connect(const Address& address);

    // Closes the connections that are not `kept` and have not been asked for lately. Not from inside a receiver.
    void sweep(std::span<RedisConnection* const> kept);

private:
    struct Entry {
        std::unique_ptr<RedisConnection> connection;
        Instant wanted;
    };

    RedisDialer& dialer_;
    std::map<std::string, Entry> entries_;
};

}  // namespace shortlink
