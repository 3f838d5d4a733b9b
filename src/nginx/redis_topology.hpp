// The three ways in which keys are spread over Redis servers, one for each `mode=`. Event loop only.
#pragma once

#include <memory>
#include <string_view>

#include "nginx/redis_dialer.hpp"

namespace shortlink {

class RedisTopology {
public:
    virtual ~RedisTopology() = default;

    // Sends a command to the server of its one key, as RedisConnection::send() does.
    virtual bool send(std::string_view key, std::string_view command, RedisTier::Receiver receiver) = 0;
    virtual RedisTier::Health health() const = 0;
};

// Each in a file of its name.
std::unique_ptr<RedisTopology> make_redis_ring(RedisDialer& dialer);
std::unique_ptr<RedisTopology> make_redis_sentinel(RedisDialer& dialer);
std::unique_ptr<RedisTopology> make_redis_cluster(RedisDialer& dialer);

}  // namespace shortlink
