#include "redis/client/redis_pool.hpp"

#include <algorithm>

namespace shortlink {
namespace {

// Long enough to remember that a server which redirections keep naming is down.
constexpr std::chrono::seconds unwanted_connection_life{10};

}  // namespace

RedisConnection& RedisPool::connect(const Address& address) {
    const std::string name = format_address(address);
    auto found = entries_.find(name);
    if (found == entries_.end()) {
        found = entries_.emplace(name, Entry{std::make_unique<RedisConnection>(dialer_, address), {}}).first;
    }
    found->second.wanted = dialer_.loop().now();
    return *found->second.connection;
}

void RedisPool::sweep(std::span<RedisConnection* const> kept) {
    std::erase_if(entries_, [&](const auto& named) {
        const Entry& entry = named.second;
        return dialer_.loop().now() - entry.wanted > unwanted_connection_life && entry.connection->is_idle() &&
               std::find(kept.begin(), kept.end(), entry.connection.get()) == kept.end();
    });
}

}  // namespace shortlink
