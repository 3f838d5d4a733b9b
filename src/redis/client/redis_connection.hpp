// One pipelined connection to one Redis server or Sentinel. Event loop only.
#pragma once

#include <deque>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <variant>

#include "core/base/log.hpp"
#include "redis/client/redis_dialer.hpp"
#include "redis/client/redis_socket.hpp"
#include "redis/protocol/protocol.hpp"

namespace shortlink {

// Gets a key's value, which is empty after a miss or a failure.
using RedisReceiver = std::function<void(std::string_view)>;

// After a failure the server counts as down, and commands are refused at once. It is probed in the background
// with growing pauses, so a dead or frozen server costs one timeout and not one for each request.
class RedisConnection {
public:
    enum class Role { data, sentinel };

    // Gets null after a failure.
    using ReplyReceiver = std::function<void(const Reply*)>;

    RedisConnection(RedisDialer& dialer, Address address, Role role = Role::data);
    RedisConnection(const RedisConnection&) = delete;
    RedisConnection& operator=(const RedisConnection&) = delete;
    // Does not call the receivers. Must not run inside one of them.
    ~RedisConnection() = default;

    // `command` comes from append_command(). Both are false if the server is down or too far behind. Otherwise
    // `receiver`, if any, is called once, later. send() reports an error reply and passes it on as a miss.
    bool send(std::string_view command, RedisReceiver receiver);
    bool ask(std::string_view command, ReplyReceiver receiver);

    // Finds out, by a write that changes nothing, whether the server has been made a replica. Until a link is missed,
    // nothing else would show that.
    void check_writes();

    // Logs and counts something that went wrong on a connection that still works.
    void report(std::string_view cause);

    const Address& address() const { return address_; }
    bool is_down() const { return down_; }
    // Whether no caller waits for a reply.
    bool is_idle() const { return down_ || pending_.empty(); }

private:
    using AnyReceiver = std::variant<RedisReceiver, ReplyReceiver>;

    struct Pending {
        AnyReceiver receiver;
        Instant sent;
    };

    bool admit();
    void enqueue(std::string_view command, AnyReceiver receiver);
    void begin_connecting();
    void greet();
    void on_probe_reply(const Reply* reply);
    void on_resolved(std::string socket_address);
    void flush();
    void receive();
    void take_bytes(std::string_view bytes);
    void deliver(const AnyReceiver& receiver, const Reply* reply);
    void check_deadline();
    void fail(const std::string& cause);
    void drop_socket();

    RedisDialer& dialer_;
    const RedisSettings& settings_;
    Address address_;
    Role role_;
    std::string name_;
    std::unique_ptr<Timer> flush_timer_;
    std::unique_ptr<Timer> deadline_timer_;
    std::unique_ptr<Timer> probe_timer_;
    std::shared_ptr<RedisDialer::Resolved> resolved_;
    RedisSocket socket_;

    bool connecting_ = false;
    bool resolving_ = false;
    std::uint64_t attempts_ = 0;
    std::string next_address_;  // Resolved and not used yet. One that comes too late serves the next attempt.
    bool down_ = false;
    std::chrono::milliseconds back_off_{};
    std::string output_;
    std::optional<ReplyReader> reader_;
    std::deque<Pending> pending_;
    std::string logged_cause_;  // Empty unless the log says that the server is skipped.
    ThrottledLog complain_of_outage_;
    ThrottledLog complain_of_reply_;
};

}  // namespace shortlink
