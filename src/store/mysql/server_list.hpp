// Which of the MySQL addresses is in use. Any thread but the event loop.
//
// Every node aims for the first address that works, so that all write to one member of a cluster. A node
// stays with a later one until a probe, which no request waits for, finds an earlier one working again.
#pragma once

#include <atomic>
#include <chrono>
#include <cstddef>
#include <memory>

#include "core/settings.hpp"
#include "store/connection.hpp"

namespace shortlink {

class ServerList {
public:
    // Stands for the replica where a place in the list is expected.
    static constexpr std::size_t replica = ~std::size_t{0};

    // `settings` must outlive the list. `shared_choice` may be null.
    ServerList(const StoreSettings& settings, std::atomic<std::size_t>* shared_choice);

    // Tries each address once, from the chosen one on, and sets `server` to the one that answered.
    std::unique_ptr<Connection> connect(std::chrono::milliseconds timeout, std::size_t& server);
    std::unique_ptr<Connection> connect_replica(std::chrono::milliseconds timeout) const;

    bool is_in_use(std::size_t server) const { return server == replica ? !replica_down_ : server == choice_; }
    // False if there is no other server to turn to.
    bool give_up_on(std::size_t server);

    // Returns to the earliest address that works, and to the replica.
    void probe();

private:
    std::unique_ptr<Connection> connect_to(std::size_t server, std::chrono::milliseconds timeout) const;
    bool works(std::size_t server) const;

    const MysqlSettings& settings_;
    std::chrono::milliseconds timeout_;
    std::atomic<std::size_t> own_choice_{0};
    std::atomic<std::size_t>& choice_;
    std::atomic<bool> replica_down_{false};
};

}  // namespace shortlink
