// The state of each tier, read from shared memory. Any thread.
#pragma once

#include "api/http/http.hpp"
#include "cache/zone.hpp"
#include "redis/client/redis_topology.hpp"
#include "service/fleet/copy_keeper.hpp"

namespace shortlink {

double poll_age_in_seconds(Zone& zone);
double clock_skew_in_seconds();
// The first one, until the node has chosen.
const Address& active_address(const MysqlSettings& settings, Zone& zone);

// For shortlink_health: 503 when no link can be served.
Response health_response(const Settings& settings, Zone& zone, RedisHealth redis, const CopyStatus& copy);

// The same with counters, for an admin.
Response node_response(const Settings& settings, Zone& zone, RedisHealth redis, const CopyStatus& copy);

}  // namespace shortlink
