// The state of each tier, read from shared memory. Any thread.
#pragma once

#include "api/http.hpp"
#include "service/node.hpp"

namespace shortlink {

// Event loop only. Zeros without Redis.
inline RedisTier::Health redis_health(const Node& node) {
    return node.redis != nullptr ? node.redis->health() : RedisTier::Health{};
}

double poll_age_in_seconds(Node& node);

// For shortlink_health: 503 when no link can be served.
Response health_response(Node& node, RedisTier::Health redis);

// The same with counters, for an admin.
Response node_response(Node& node, RedisTier::Health redis);

}  // namespace shortlink
