// The three ways in which keys are spread over Redis servers, one for each `mode=`. Event loop only.
#pragma once

#include <memory>
#include <string_view>

#include "redis/client/redis_connection.hpp"

namespace shortlink {

struct RedisHealth {
    std::size_t servers = 0;
    std::size_t servers_down = 0;
};

class RedisTopology {
public:
    virtual ~RedisTopology() = default;

    // Sends a command to the server of its one key, as RedisConnection::send() does.
    virtual bool send(std::string_view key, std::string_view command, RedisReceiver receiver) = 0;
    virtual RedisHealth health() const = 0;
};

// Each in a file of its name.
std::unique_ptr<RedisTopology> make_redis_ring(RedisDialer& dialer);
std::unique_ptr<RedisTopology> make_redis_sentinel(RedisDialer& dialer);
std::unique_ptr<RedisTopology> make_redis_cluster(RedisDialer& dialer);

}  // namespace shortlink
