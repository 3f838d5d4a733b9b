// A stream of bytes to one Redis server, with or without TLS. Event loop only.
#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <string>

#include "redis/protocol/tls.hpp"
#include "runtime/event_loop.hpp"

namespace shortlink {

// Every failure is a std::runtime_error that names the cause.
class RedisSocket {
public:
    RedisSocket(EventLoop& loop, Socket::OnReady on_ready)
        : on_ready_(std::move(on_ready)), socket_(loop.make_socket(on_ready_)) {}

    // `socket_address` holds a sockaddr's bytes. `name` is for the log.
    void open(std::string_view socket_address, std::string_view name, std::optional<TlsSession> tls);
    bool is_open() const { return socket_->is_open(); }
    void close();

    // Takes from the front of `output` as much as can go now.
    void write(std::string& output);

    // Calls `take` with all that has arrived, or until it closes the socket. False if the server has hung up.
    bool read(const std::function<void(std::string_view)>& take);

private:
    Socket::OnReady on_ready_;
    std::unique_ptr<Socket> socket_;
    std::optional<TlsSession> tls_;
    std::string encrypted_;
};

}  // namespace shortlink
