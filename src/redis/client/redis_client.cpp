#include "redis/client/redis_client.hpp"

#include "core/text/text.hpp"
#include "redis/protocol/protocol.hpp"

namespace shortlink {
namespace {

std::unique_ptr<RedisTopology> make_redis_topology(RedisMode mode, RedisDialer& dialer) {
    switch (mode) {
        case RedisMode::sentinel: return make_redis_sentinel(dialer);
        case RedisMode::cluster: return make_redis_cluster(dialer);
        case RedisMode::ring: break;
    }
    return make_redis_ring(dialer);
}

}  // namespace

RedisClient::RedisClient(const RedisSettings& settings, EventLoop& loop, Threads& threads, Zone& zone)
    : settings_(settings),
      ttl_(concat(settings_.ttl.count())),
      dialer_(settings, loop, threads, zone),
      topology_(make_redis_topology(settings_.mode, dialer_)) {}

bool RedisClient::get(std::string_view key, RedisReceiver receiver) {
    return send({"GET", with_prefix(key)}, std::move(receiver));
}

void RedisClient::set(std::string_view key, std::string_view value) {
    send({"SET", with_prefix(key), value, "EX", ttl_});
}

void RedisClient::drop(std::string_view key) { send({"DEL", with_prefix(key)}); }

RedisHealth RedisClient::health() const { return topology_ ? topology_->health() : RedisHealth{1, 1}; }

void RedisClient::close() {
    topology_.reset();
    dialer_.close();
}

std::string_view RedisClient::with_prefix(std::string_view key) { return key_.assign(settings_.prefix).append(key); }

bool RedisClient::send(std::initializer_list<std::string_view> words, RedisReceiver receiver) {
    command_.clear();
    append_command(command_, words);
    return topology_ && topology_->send(key_, command_, std::move(receiver));
}

}  // namespace shortlink
