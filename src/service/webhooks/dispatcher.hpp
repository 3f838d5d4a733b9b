// Takes the webhooks' leases, and sends their couriers out. Each has a thread, so a slow receiver holds up no other.
//
// Only a node's leading worker asks for a lease. While there is no webhook, the store is asked only after the change
// log has told of a change to access, as it does for each new one.
#pragma once

#include <atomic>
#include <map>
#include <memory>
#include <vector>

#include "cache/zone.hpp"
#include "runtime/lane.hpp"
#include "service/webhooks/courier.hpp"

namespace shortlink {

class Dispatcher {
public:
    Dispatcher(Store& store, Zone& zone, Threads& threads);

    // Both on the event loop.
    void start();
    void stop() { lane_.close(); }

private:
    // A webhook whose lease this worker holds. It is shared with the lane's thread.
    struct Held {
        Held(Store& store, Counters& counters, std::int64_t hook_id) : courier(store, counters, hook_id) {}

        Courier courier;
        std::atomic<bool> is_out{false};
        std::atomic<Instant> until{};
    };

    void run();
    void tick();
    void look_at_hooks();
    void renew_leases();
    void send_out(const std::shared_ptr<Held>& held);
    void watch_backlogs();
    void hand_over();

    Store& store_;
    Zone& zone_;
    Threads& threads_;
    Lane lane_;
    ThrottledLog complain_;

    // For the thread that start() makes.
    std::int64_t holder_;
    std::vector<Webhook> hooks_;
    std::map<std::int64_t, std::shared_ptr<Held>> held_;
    Position looked_for_ = 0;    // An access_version().
    Position sent_out_for_ = 0;  // The log's head.
    Instant look_at_;
    Instant renew_at_;
    Instant watch_at_;
};

}  // namespace shortlink
