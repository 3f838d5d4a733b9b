// One pipelined connection to one Redis server, over a socket that nginx watches. Event loop only.
#pragma once

#include <deque>
#include <functional>
#include <memory>
#include <optional>
#include <string>

#include "core/log.hpp"
#include "nginx/ngx.hpp"
#include "redis/protocol.hpp"
#include "service/node.hpp"

namespace shortlink {

// After a failure the server counts as down, and commands are refused at once. It is probed in the background
// with growing pauses, so a dead or frozen server costs one timeout and not one for each request.
class RedisConnection {
public:
    // Gets null after a failure.
    using Receiver = std::function<void(const Reply*)>;

    // `name_lane` runs getaddrinfo().
    RedisConnection(Node& node, Lane& name_lane, Address address);
    RedisConnection(const RedisConnection&) = delete;
    RedisConnection& operator=(const RedisConnection&) = delete;
    ~RedisConnection() { close(); }

    // False if the server is down or too far behind. Otherwise `receiver`, if any, is called once, later.
    bool send(std::initializer_list<std::string_view> command, Receiver receiver = {});

    bool is_down() const { return down_; }

    // For good, and without calling the receivers.
    void close();

private:
    struct Pending {
        Receiver receiver;
        Instant sent;
    };

    void enqueue(std::initializer_list<std::string_view> command, Receiver receiver);
    void begin_connecting();
    void connect(const std::optional<std::string>& socket_address);
    void flush();
    void receive();
    void check_deadline();
    void fail(const std::string& cause);
    void drop_socket();

    Node& node_;
    const RedisSettings& settings_;
    Lane& name_lane_;
    Address address_;
    std::string name_;
    std::unique_ptr<Timer> flush_timer_;
    std::unique_ptr<Timer> deadline_timer_;
    std::unique_ptr<Timer> probe_timer_;

    ngx_connection_t* socket_ = nullptr;
    bool connecting_ = false;
    std::uint64_t generation_ = 0;  // Tells a late name resolution that its attempt is over.
    bool down_ = false;
    std::chrono::milliseconds back_off_{};
    std::string output_;
    std::optional<ReplyReader> reader_;
    std::deque<Pending> pending_;
    ThrottledLog complain_;
};

}  // namespace shortlink
