// The Redis tier: names keys, and picks the server for each. Event loop only.
#pragma once

#include "nginx/redis_connection.hpp"

namespace shortlink {

class RedisClient final : public RedisTier {
public:
    explicit RedisClient(Node& node);

    bool get(std::string_view key, Receiver receiver) override;
    void set(std::string_view key, std::string_view value) override;
    void drop(std::string_view key) override;
    Health health() const override;

    // Before the worker's threads are told to end.
    void close();

private:
    const RedisSettings& settings_;
    std::string ttl_;
    Lane name_lane_;
    RedisConnection connection_;
};

}  // namespace shortlink
