// mode=ring: independent servers. While one is down, its keys are spread over the others.
#include <algorithm>
#include <vector>

#include "redis/client/redis_connection.hpp"
#include "redis/client/redis_topology.hpp"
#include "redis/protocol/ring.hpp"

namespace shortlink {
namespace {

constexpr std::chrono::seconds write_check_pause{1};

class RingTopology final : public RedisTopology {
public:
    explicit RingTopology(RedisDialer& dialer) : check_timer_(dialer.loop().make_timer([this] { check_writes(); })) {
        check_timer_->fire_in(write_check_pause);
        const std::vector<Address>& addresses = dialer.settings().addresses;
        for (const Address& address : addresses) {
            members_.push_back(std::make_unique<RedisConnection>(dialer, address));
        }
        if (addresses.size() > 1) {
            ring_.emplace(addresses);
        }
    }

    bool send(std::string_view key, std::string_view command, RedisReceiver receiver) override {
        const std::optional<std::size_t> member = member_for(key);
        return member && members_[*member]->send(command, std::move(receiver));
    }

    RedisHealth health() const override {
        const auto down = std::count_if(members_.begin(), members_.end(), [](auto& one) { return one->is_down(); });
        return {members_.size(), static_cast<std::size_t>(down)};
    }

private:
    void check_writes() {
        check_timer_->fire_in(write_check_pause);
        for (const auto& member : members_) {
            member->check_writes();
        }
    }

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
    std::unique_ptr<Timer> check_timer_;
};

}  // namespace

std::unique_ptr<RedisTopology> make_redis_ring(RedisDialer& dialer) { return std::make_unique<RingTopology>(dialer); }

}  // namespace shortlink
