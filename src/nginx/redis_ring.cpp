// mode=ring: independent servers. While one is down, its keys are spread over the others.
#include <algorithm>
#include <vector>

#include "nginx/redis_connection.hpp"
#include "nginx/redis_topology.hpp"
#include "redis/ring.hpp"

namespace shortlink {
namespace {

class RingTopology final : public RedisTopology {
public:
    explicit RingTopology(RedisDialer& dialer) {
        const std::vector<Address>& addresses = dialer.node().settings.redis->addresses;
        for (const Address& address : addresses) {
            members_.push_back(std::make_unique<RedisConnection>(dialer, address));
        }
        if (addresses.size() > 1) {
            ring_.emplace(addresses);
        }
    }

    bool send(std::string_view key, std::string_view command, RedisTier::Receiver receiver) override {
        const std::optional<std::size_t> member = member_for(key);
        return member && members_[*member]->send(command, std::move(receiver));
    }

    RedisTier::Health health() const override {
        const auto down = std::count_if(members_.begin(), members_.end(), [](auto& one) { return one->is_down(); });
        return {members_.size(), static_cast<std::size_t>(down)};
    }

private:
    std::optional<std::size_t> member_for(std::string_view key) const {
        if (!ring_) {
            return 0;
        }
        // Spares a walk around the whole ring.
        if (std::all_of(members_.begin(), members_.end(), [](auto& one) { return one->is_down(); })) {
            return std::nullopt;
        }
        return ring_->find(key, [this](std::size_t member) { return !members_[member]->is_down(); });
    }

    std::vector<std::unique_ptr<RedisConnection>> members_;
    std::optional<Ring> ring_;
};

}  // namespace

std::unique_ptr<RedisTopology> make_redis_ring(RedisDialer& dialer) { return std::make_unique<RingTopology>(dialer); }

}  // namespace shortlink
