// The MySQL addresses, and which of them is in use. Any thread but the event loop.
//
// Each new connection checks that the server in use still holds the store. A node stays with a later address until a
// probe, which no request waits for, finds an earlier one fit again.
#pragma once

#include <atomic>
#include <functional>
#include <mutex>
#include <set>
#include <vector>

#include "core/settings/settings.hpp"
#include "store/engines/server_choice.hpp"

namespace shortlink {

// What the node remembers, in all its workers and across restarts.
struct ServerMemory {
    std::function<LogHead()> seen = [] { return LogHead{}; };
    std::function<std::string()> last_address = [] { return std::string(); };
    std::function<void(const std::string&)> save_address = [](const std::string&) {};
    // One more than the place of the address in use, and zero at first. Null for a list of its own.
    std::atomic<std::size_t>* choice = nullptr;
    // Hears what each address said, whenever all have been asked.
    std::function<void(std::span<const ServerReport>)> on_probe = [](std::span<const ServerReport>) {};
    // Hears what is wrong with the replica, or nothing, after each probe().
    std::function<void(std::string_view objection)> on_replica = [](std::string_view) {};
    std::function<void()> on_failover = [] {};
};

struct ServerConnection {
    std::unique_ptr<Connection> connection;
    std::size_t server = 0;  // A place in the list.
};

class ServerList {
public:
    // Stands for the replica where a place in the list is expected.
    static constexpr std::size_t replica = ~std::size_t{0};

    // `settings` must outlive the list.
    ServerList(const StoreSettings& settings, ServerMemory memory);

    ServerConnection connect(std::chrono::milliseconds timeout);
    ServerConnection connect_replica(std::chrono::milliseconds timeout) const;

    bool is_in_use(std::size_t server) const {
        return server == replica ? !replica_down_ : !has_several() || server + 1 == choice_;
    }

    // For a commit that has just returned. Throws if the node has left that server meanwhile, for one that lacks it.
    void confirm_commit(const ServerConnection& committed);

    // False if there is no other server to turn to.
    bool give_up_on(std::size_t server);

    // Turns to the earliest address that is fit. That holds for all workers. Also asks the replica.
    void probe();
    // Returns to the replica, if this worker has given up on it.
    void probe_replica();

private:
    bool has_several() const { return settings_.addresses.size() > 1; }
    ServerReport ask(std::size_t server, std::chrono::milliseconds timeout, const LogHead& seen) const;
    // Asks all servers, except the one in use if its report is at hand, and turns to the best. `choice` is what
    // `choice_` was when that report was made.
    ServerConnection choose(std::chrono::milliseconds timeout, std::size_t choice, std::optional<ServerReport> in_use);
    // Empty if it answers, or if there is none.
    std::string objection_to_replica() const;
    std::optional<std::size_t> last_used(std::size_t choice) const;
    void warn_of_unfit_servers(std::span<const ServerReport> reports);

    const MysqlSettings& settings_;
    std::chrono::milliseconds timeout_;
    ServerMemory memory_;
    std::atomic<std::size_t> own_choice_{0};
    std::atomic<std::size_t>& choice_;
    std::atomic<bool> replica_down_{false};

    std::mutex warned_mutex_;
    std::set<std::string> warned_;
};

}  // namespace shortlink
