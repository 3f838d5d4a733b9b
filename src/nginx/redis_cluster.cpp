// mode=cluster: each key goes to the master of its hash slot. The map of slots is read in the background, and
// commands follow the cluster's redirections where it is out of date.
#include <algorithm>
#include <vector>

#include "nginx/redis_pool.hpp"
#include "nginx/redis_topology.hpp"
#include "redis/slot_map.hpp"

namespace shortlink {
namespace {

constexpr std::chrono::milliseconds cluster_tick{250};
constexpr std::chrono::seconds calm_slot_refresh{5};
constexpr int most_cluster_hops = 5;

class ClusterTopology final : public RedisTopology {
public:
    explicit ClusterTopology(RedisDialer& dialer)
        : settings_(*dialer.node().settings.redis),
          servers_(dialer),
          tick_timer_(dialer.node().loop.make_timer([this] { tick(); })) {
        tick_timer_->fire_in({});
    }

    bool send(std::string_view key, std::string_view command, RedisTier::Receiver receiver) override {
        const std::optional<std::size_t> master = map_.master_of(hash_slot(key));
        if (!master || masters_[*master]->is_down()) {
            return false;
        }
        return dispatch(*masters_[*master],
                        std::make_shared<Errand>(Errand{std::string(command), std::move(receiver), loop_instant()}));
    }

    RedisTier::Health health() const override {
        if (masters_.empty()) {
            return {settings_.addresses.size(), settings_.addresses.size()};
        }
        const auto down = std::count_if(masters_.begin(), masters_.end(), [](auto* one) { return one->is_down(); });
        return {masters_.size(), static_cast<std::size_t>(down)};
    }

private:
    // A command on its way through the cluster.
    struct Errand {
        std::string command;
        RedisTier::Receiver receiver;
        Instant started;
        int hops = 0;
    };

    bool dispatch(RedisConnection& server, const std::shared_ptr<Errand>& errand) {
        return server.ask(errand->command, [this, &server, errand](const Reply* reply) {
            const bool redirected =
                reply != nullptr && reply->kind == Reply::Kind::error && redirect(server, reply->text, errand);
            if (!redirected && errand->receiver) {
                errand->receiver(value_of(reply));
            }
        });
    }

    bool redirect(RedisConnection& server, std::string_view error, const std::shared_ptr<Errand>& errand) {
        const std::optional<Redirection> redirection = parse_redirection(error, server.address());
        if (!redirection || ++errand->hops > most_cluster_hops) {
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
        return loop_instant() - errand->started < settings_.timeout &&
               (moved || target.send(format_command({"ASKING"}), {})) && dispatch(target, errand);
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
        if (!troubled && loop_instant() < next_refresh_) {
            return;
        }
        next_refresh_ = loop_instant() + calm_slot_refresh;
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
