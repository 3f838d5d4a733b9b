// mode=cluster: each key goes to the master of its hash slot. The map of slots is read in the background, and
// commands follow the cluster's redirections where it is out of date.
#include <algorithm>
#include <vector>

#include "redis/client/redis_pool.hpp"
#include "redis/client/redis_topology.hpp"
#include "redis/protocol/slot_map.hpp"

namespace shortlink {
namespace {

constexpr std::chrono::milliseconds cluster_tick{250};
constexpr std::chrono::seconds calm_slot_refresh{5};
constexpr int most_cluster_hops = 5;

class ClusterTopology final : public RedisTopology {
public:
    explicit ClusterTopology(RedisDialer& dialer)
        : settings_(dialer.settings()),
          loop_(dialer.loop()),
          servers_(dialer),
          tick_timer_(dialer.loop().make_timer([this] { tick(); })) {
        tick_timer_->fire_in({});
    }

    bool send(std::string_view key, std::string_view command, RedisReceiver receiver) override {
        const std::optional<std::size_t> master = map_.master_of(hash_slot(key));
        if (!master || masters_[*master]->is_down()) {
            return false;
        }
        return dispatch(*masters_[*master], std::make_shared<RoutedCommand>(
                                                RoutedCommand{std::string(command), std::move(receiver), loop_.now()}));
    }

    RedisHealth health() const override {
        if (masters_.empty()) {
            return {settings_.addresses.size(), settings_.addresses.size()};
        }
        const auto down = std::count_if(masters_.begin(), masters_.end(), [](auto* one) { return one->is_down(); });
        return {masters_.size(), static_cast<std::size_t>(down)};
    }

private:
    // A command on its way through the cluster.
    struct RoutedCommand {
        std::string command;
        RedisReceiver receiver;
        Instant started;
        int hops = 0;
    };

    bool dispatch(RedisConnection& server, const std::shared_ptr<RoutedCommand>& routed) {
        return server.ask(routed->command, [this, &server, routed](const Reply* reply) {
            const bool redirected =
                reply != nullptr && reply->kind == Reply::Kind::error && redirect(server, reply->text, routed);
            if (!redirected && routed->receiver) {
                routed->receiver(value_of(reply));
            }
        });
    }

    bool redirect(RedisConnection& server, std::string_view error, const std::shared_ptr<RoutedCommand>& routed) {
        const std::optional<Redirection> redirection = parse_redirection(error, server.address());
        if (!redirection || ++routed->hops > most_cluster_hops) {
            server.report(error);
            return false;
        }
        RedisConnection& target = servers_.connect(redirection->target);
        const bool moved = redirection->kind == Redirection::Kind::moved;
        if (moved) {
            map_.assign(redirection->slot, redirection->slot, redirection->target);
            connect_masters();
            next_refresh_ = {};
        }
        return loop_.now() - routed->started < settings_.timeout &&
               (moved || target.send(format_command({"ASKING"}), {})) && dispatch(target, routed);
    }

    void connect_masters() {
        while (masters_.size() < map_.masters().size()) {
            masters_.push_back(&servers_.connect(map_.masters()[masters_.size()]));
        }
    }

    void tick() {
        tick_timer_->fire_in(cluster_tick);
        servers_.sweep(masters_);
        const bool troubled = !map_is_complete_ || health().servers_down > 0;
        if (!troubled && loop_.now() < next_refresh_) {
            return;
        }
        next_refresh_ = loop_.now() + calm_slot_refresh;
        if (masters_.empty()) {
            for (const Address& seed : settings_.addresses) {
                ask_for_slots(seed);
            }
            return;
        }
        // Servers take turns, so that one which is cut off from its cluster cannot mislead us for long.
        const std::vector<Address> informants = troubled ? all_known_servers() : map_.masters();
        for (std::size_t tried = 0; tried < informants.size(); ++tried) {
            if (ask_for_slots(informants[turn_++ % informants.size()])) {
                return;
            }
        }
    }

    std::vector<Address> all_known_servers() const {
        std::vector<Address> known = map_.masters();
        known.insert(known.end(), map_.replicas().begin(), map_.replicas().end());
        known.insert(known.end(), settings_.addresses.begin(), settings_.addresses.end());
        return known;
    }

    bool ask_for_slots(const Address& address) {
        RedisConnection& server = servers_.connect(address);
        return server.ask(format_command({"CLUSTER", "SLOTS"}), [this, &server](const Reply* reply) {
            if (reply != nullptr) {
                take_slots(server, *reply);
            }
        });
    }

    void take_slots(RedisConnection& server, const Reply& reply) {
        std::optional<SlotMap> map = SlotMap::parse(reply, server.address());
        if (!map) {
            server.report(reply.kind == Reply::Kind::error ? reply.text : "CLUSTER SLOTS names no master");
            return;
        }
        map_ = std::move(*map);
        map_is_complete_ = map_.is_complete();
        masters_.clear();
        connect_masters();
    }

    const RedisSettings& settings_;
    EventLoop& loop_;
    RedisPool servers_;
    SlotMap map_;
    bool map_is_complete_ = false;
    std::vector<RedisConnection*> masters_;  // In the order of map_.masters().
    Instant next_refresh_{};
    std::size_t turn_ = 0;
    std::unique_ptr<Timer> tick_timer_;
};

}  // namespace

std::unique_ptr<RedisTopology> make_redis_cluster(RedisDialer& dialer) {
    return std::make_unique<ClusterTopology>(dialer);
}

}  // namespace shortlink
