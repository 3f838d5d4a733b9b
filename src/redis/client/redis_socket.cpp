#include "redis/client/redis_socket.hpp"

#include <utility>

namespace shortlink {

void RedisSocket::open(std::string_view socket_address, std::string_view name, std::optional<TlsSession> tls) {
    socket_->open(socket_address, name);
    tls_ = std::move(tls);
}

void RedisSocket::close() {
    socket_->close();
    tls_.reset();
    encrypted_.clear();
}

void RedisSocket::write(std::string& output) {
    if (!tls_) {
        socket_->send(output);
        return;
    }
    // While the socket is full, the backlog stays in `output`, where the caller bounds it.
    socket_->send(encrypted_);
    if (encrypted_.empty()) {
        tls_->encrypt(output, encrypted_);
        socket_->send(encrypted_);
    }
}

bool RedisSocket::read(const std::function<void(std::string_view)>& take) {
    if (!tls_) {
        return socket_->receive(take);
    }
    const bool is_up = socket_->receive([&](std::string_view bytes) { take(tls_->decrypt(bytes)); });
    if (is_up && tls_) {
        // The handshake may have something to say, or have ended and let the commands go.
        on_ready_(false);
    }
    return is_up;
}

}  // namespace shortlink
