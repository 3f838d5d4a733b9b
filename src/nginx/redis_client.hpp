// The Redis tier: turns links' keys into commands, for the topology to deliver. Event loop only.
#pragma once

#include <memory>
#include <string>

#include "nginx/redis_topology.hpp"

namespace shortlink {

class RedisClient final : public RedisTier {
public:
    explicit RedisClient(Node& node);

    bool get(std::string_view key, Receiver receiver) override;
    void set(std::string_view key, std::string_view value) override;
    void drop(std::string_view key) override;
    Health health() const override;

    // For good, and without calling the receivers. Before the worker's threads are told to end.
    void close();

private:
    std::string_view with_prefix(std::string_view key);
    bool send(std::initializer_list<std::string_view> words, Receiver receiver = {});

    const RedisSettings& settings_;
    std::string ttl_;
    RedisDialer dialer_;
    std::unique_ptr<RedisTopology> topology_;

    // Of the command that is being sent; members so that their memory is used again.
    std::string key_;
    std::string command_;
};

}  // namespace shortlink
