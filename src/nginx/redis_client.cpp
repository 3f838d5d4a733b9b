#include "nginx/redis_client.hpp"

#include "core/text.hpp"

namespace shortlink {

RedisClient::RedisClient(Node& node)
    : settings_(*node.settings.redis),
      ttl_(concat(settings_.ttl.count())),
      name_lane_(node.threads, "sl-names", {2, 64}),
      connection_(node, name_lane_, settings_.addresses.front()) {}

bool RedisClient::get(std::string_view key, Receiver receiver) {
    return connection_.send(
        {"GET", concat(settings_.prefix, key)}, [receiver = std::move(receiver)](const Reply* reply) {
            receiver(reply != nullptr && reply->kind == Reply::Kind::text ? reply->text : std::string_view());
        });
}

void RedisClient::set(std::string_view key, std::string_view value) {
    connection_.send({"SET", concat(settings_.prefix, key), value, "EX", ttl_});
}

void RedisClient::drop(std::string_view key) { connection_.send({"DEL", concat(settings_.prefix, key)}); }

RedisTier::Health RedisClient::health() const { return {1, connection_.is_down() ? 1U : 0U}; }

void RedisClient::close() {
    connection_.close();
    name_lane_.close();
}

}  // namespace shortlink
