#include "service/node.hpp"

#include "service/access.hpp"
#include "service/click_pipeline.hpp"
#include "service/code_generator.hpp"
#include "service/committer.hpp"
#include "service/housekeeping.hpp"
#include "service/log_follower.hpp"
#include "service/purge.hpp"

namespace shortlink {
namespace {

// API threads mostly wait for a shared commit, so their number is the largest group of single creates.
constexpr Lane::Limits api_limits{64, 4096, true};
constexpr Lane::Limits visitor_limits{8, 1024};
constexpr Lane::Limits password_limits{2, 128, true};

// nginx follows SIGTERM with SIGKILL after about 1.5 s.
constexpr std::chrono::milliseconds stop_patience{1000};

}  // namespace

Node::Node(Settings node_settings, std::span<std::byte> shared_memory, std::size_t worker, EventLoop& event_loop)
    : settings(std::move(node_settings)),
      loop(event_loop),
      zone(shared_memory, settings, worker),
      store(settings.store, {[this] { return zone.freshness().store_is_down(); },
                             [this] { zone.counters().add(Counter::store_errors); }, &zone.server_choice()}),
      lookup_lane(threads, "sl-lookup", {settings.store.connections, settings.store.connections * 2}),
      visitor_lane(threads, "sl-visitor", visitor_limits),
      password_lane(threads, "sl-password", password_limits),
      api_lane(threads, "sl-api", api_limits,
               [this](std::size_t depth) { zone.counters().set(Gauge::api_queue, depth); }),
      follower(std::make_unique<LogFollower>(*this)),
      committer(std::make_unique<Committer>(*this)),
      codes(std::make_unique<CodeGenerator>(*this)),
      access(std::make_unique<Access>(*this)),
      clicks(std::make_unique<ClickPipeline>(*this)) {}

Node::~Node() = default;

void Node::start(RedisTier* redis_tier) {
    redis = redis_tier;
    zone.counters().clear_gauges();
    follower->start();
    committer->start();
    access->start();
    clicks->start();
    start_housekeeping(*this);
    start_purge(*this);
}

bool Node::stop() {
    access->stop();
    clicks->stop();
    committer->stop();
    for (Lane* lane : {&lookup_lane, &visitor_lane, &password_lane, &api_lane}) {
        lane->close();
    }
    const bool all_ended = threads.stop(stop_patience);
    zone.counters().clear_gauges();
    return all_ended;
}

}  // namespace shortlink
