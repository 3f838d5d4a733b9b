// The Redis tier: turns links' keys into commands, for the topology to deliver. Event loop only.
#pragma once

#include <memory>
#include <string>

#include "redis/client/redis_topology.hpp"

namespace shortlink {

// Nothing in Redis is authoritative, so a failure is just a miss.
class RedisClient {
public:
    RedisClient(const RedisSettings& settings, EventLoop& loop, Threads& threads, Zone& zone);

    // False if Redis is being skipped. Otherwise `receiver` is called once, later, and within the timeout (twice
    // that if a cluster redirects it).
    bool get(std::string_view key, RedisReceiver receiver);
    void set(std::string_view key, std::string_view value);
    void drop(std::string_view key);
    RedisHealth health() const;

    // For good, and without calling the receivers. Before the worker's threads are told to end.
    void close();

private:
    std::string_view with_prefix(std::string_view key);
    bool send(std::initializer_list<std::string_view> words, RedisReceiver receiver = {});

    const RedisSettings& settings_;
    std::string ttl_;
    RedisDialer dialer_;
    std::unique_ptr<RedisTopology> topology_;

    // Of the command that is being sent; members so that their memory is used again.
    std::string key_;
    std::string command_;
};

}  // namespace shortlink
