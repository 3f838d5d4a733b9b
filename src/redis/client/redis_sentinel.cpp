// mode=sentinel: one master, whose address all the Sentinels are asked for in the background.
#include <algorithm>
#include <vector>

#include "cache/condition_table.hpp"
#include "core/text/escapes.hpp"
#include "core/text/text.hpp"
#include "redis/client/redis_pool.hpp"
#include "redis/client/redis_topology.hpp"
#include "redis/protocol/sentinel_votes.hpp"

namespace shortlink {
namespace {

constexpr std::chrono::milliseconds calm_sentinel_poll{1000};
constexpr std::chrono::milliseconds urgent_sentinel_poll{200};

class SentinelTopology final : public RedisTopology {
public:
    explicit SentinelTopology(RedisDialer& dialer)
        : settings_(dialer.settings()),
          conditions_(dialer.conditions()),
          query_(format_master_query(settings_.master)),
          servers_(dialer),
          votes_(settings_.addresses.size()),
          poll_timer_(dialer.loop().make_timer([this] { poll(); })) {
        for (const Address& address : settings_.addresses) {
            sentinels_.push_back(std::make_unique<RedisConnection>(dialer, address, RedisConnection::Role::sentinel));
        }
        poll_timer_->fire_in({});
    }

    bool send(std::string_view /*key*/, std::string_view command, RedisReceiver receiver) override {
        return master_ != nullptr && master_->send(command, std::move(receiver));
    }

    RedisHealth health() const override { return {1, has_master() ? 0U : 1U}; }

private:
    bool has_master() const { return master_ != nullptr && !master_->is_down(); }

    void poll() {
        poll_timer_->fire_in(has_master() ? calm_sentinel_poll : urgent_sentinel_poll);
        servers_.sweep({&master_, 1});
        if (master_ != nullptr) {
            master_->check_writes();
        }
        if (std::all_of(sentinels_.begin(), sentinels_.end(), [](auto& one) { return one->is_down(); })) {
            conditions_.raise(Condition::sentinels_down, "a new master would go unnoticed");
        }
        for (std::size_t voter = 0; voter < sentinels_.size(); ++voter) {
            if (!sentinels_[voter]->ask(query_, [this, voter](const Reply* reply) { count_vote(voter, reply); })) {
                count_vote(voter, nullptr);
            }
        }
    }

    void count_vote(std::size_t voter, const Reply* reply) {
        votes_[voter] = reply == nullptr ? std::nullopt : parse_master_address(*reply);
        if (reply != nullptr && !votes_[voter]) {
            sentinels_[voter]->report(reply->kind == Reply::Kind::error
                                          ? reply->text
                                          : concat("it knows no master named ", quote(settings_.master)));
        }
        const std::optional<Address> incumbent = master_ == nullptr ? std::nullopt : std::optional(master_->address());
        const std::optional<Address> elected = elect_master(votes_, incumbent);
        if (elected && elected != incumbent) {
            master_ = &servers_.connect(*elected);
            log(incumbent ? Severity::warning : Severity::info,
                concat("the Redis master ", quote(settings_.master), " is now ", format_address(*elected)));
        }
    }

    const RedisSettings& settings_;
    Conditions& conditions_;
    std::string query_;
    std::vector<std::unique_ptr<RedisConnection>> sentinels_;
    RedisPool servers_;
    std::vector<std::optional<Address>> votes_;
    RedisConnection* master_ = nullptr;
    std::unique_ptr<Timer> poll_timer_;
};

}  // namespace

std::unique_ptr<RedisTopology> make_redis_sentinel(RedisDialer& dialer) {
    return std::make_unique<SentinelTopology>(dialer);
}

}  // namespace shortlink
