// What the other folders need of nginx's event loop, which only src/nginx can provide.
#pragma once

#include <chrono>
#include <functional>
#include <memory>
#include <string>
#include <string_view>

#include "core/base/time.hpp"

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

// A stream socket that the event loop watches. Every failure is a std::runtime_error. Event loop only.
class Socket {
public:
    // Hears that the socket can be read (true) or written (false).
    using OnReady = std::function<void(bool readable)>;

    virtual ~Socket() = default;

    // `address` holds a sockaddr's bytes. `name` is for the log.
    virtual void open(std::string_view address, std::string_view name) = 0;
    virtual bool is_open() const = 0;
    virtual void close() = 0;
    // Takes from the front of `bytes` as much as can go now.
    virtual void send(std::string& bytes) = 0;
    // Calls `take` with all that has arrived, or until it closes the socket. False if the peer has hung up.
    virtual bool receive(const std::function<void(std::string_view)>& take) = 0;
};

class EventLoop {
public:
    virtual ~EventLoop() = default;

    // Any thread: runs `task` on the event loop.
    virtual void post(std::function<void()> task) = 0;

    // The rest is for the event loop only.
    virtual std::unique_ptr<Timer> make_timer(std::function<void()> callback) = 0;
    virtual std::unique_ptr<Socket> make_socket(Socket::OnReady on_ready) = 0;
    // When this turn of the loop began. Timers count from it.
    virtual Instant now() const = 0;
};

}  // namespace shortlink
