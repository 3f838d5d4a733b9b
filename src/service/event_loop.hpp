// What the service needs of nginx's event loop and of Redis, which only src/nginx can provide.
#pragma once

#include <chrono>
#include <functional>
#include <memory>
#include <string_view>

namespace shortlink {

// A callback on the event loop. It never keeps a worker from exiting. Event loop only.
class Timer {
public:
    virtual ~Timer() = default;

    // Replaces an earlier deadline.
    virtual void fire_in(std::chrono::milliseconds delay) = 0;
    // After the sockets of this turn of the loop, so that their work goes out together.
    virtual void fire_soon() = 0;
    virtual void cancel() = 0;
    virtual bool is_set() const = 0;
};

class EventLoop {
public:
    virtual ~EventLoop() = default;

    // Any thread: runs `task` on the event loop.
    virtual void post(std::function<void()> task) = 0;
    // Event loop only.
    virtual std::unique_ptr<Timer> make_timer(std::function<void()> callback) = 0;
};

// Redis, by link key. Nothing in it is authoritative, so a failure is just a miss. Event loop only.
class RedisTier {
public:
    // Gets the value, which is empty after a miss or a failure.
    using Receiver = std::function<void(std::string_view)>;

    virtual ~RedisTier() = default;

    // False if Redis is being skipped. Otherwise `receiver` is called once, later, and within the timeout (twice
    // that if a cluster redirects it).
    virtual bool get(std::string_view key, Receiver receiver) = 0;
    virtual void set(std::string_view key, std::string_view value) = 0;
    virtual void drop(std::string_view key) = 0;

    struct Health {
        std::size_t servers;
        std::size_t servers_down;
    };
    virtual Health health() const = 0;
};

}  // namespace shortlink
