// A stream of bytes to one Redis server, over a socket that nginx watches, with or without TLS. Event loop only.
#pragma once

#include <functional>
#include <optional>
#include <string>

#include "nginx/ngx.hpp"
#include "redis/tls.hpp"

namespace shortlink {

// Every failure is a std::runtime_error that names the cause.
class RedisSocket {
public:
    // `on_ready` hears that the socket can be read (true) or written (false).
    explicit RedisSocket(std::function<void(bool)> on_ready) : on_ready_(std::move(on_ready)) {}
    RedisSocket(const RedisSocket&) = delete;
    RedisSocket& operator=(const RedisSocket&) = delete;
    ~RedisSocket() { close(); }

    // `socket_address` holds a sockaddr's bytes. `name` is for nginx's log.
    void open(std::string_view socket_address, std::string_view name, std::optional<TlsSession> tls);
    bool is_open() const { return connection_ != nullptr; }
    void close();

    // Takes from the front of `output` as much as can go now.
    void write(std::string& output);

    // Calls `take` with all that has arrived, or until it closes the socket. False if the server has hung up.
    bool read(const std::function<void(std::string_view)>& take);

private:
    void send(std::string& bytes);

    std::function<void(bool)> on_ready_;
    ngx_connection_t* connection_ = nullptr;
    std::optional<TlsSession> tls_;
    std::string encrypted_;
};

}  // namespace shortlink
