#include "nginx/worker/nginx_socket.hpp"

#include <array>
#include <stdexcept>
#include <utility>

#include "nginx/base/boundary.hpp"

namespace shortlink {

void NginxSocket::open(std::string_view address, std::string_view name) {
    ngx_sockaddr_t target{};
    address.copy(reinterpret_cast<char*>(&target), sizeof target);
    ngx_str_t peer_name = to_ngx(name);
    ngx_peer_connection_t peer{};
    peer.sockaddr = &target.sockaddr;
    peer.socklen = static_cast<socklen_t>(address.size());
    peer.name = &peer_name;
    peer.get = ngx_event_get_peer;
    peer.log = ngx_cycle->log;
    peer.log_error = NGX_ERROR_INFO;
    if (const ngx_int_t status = ngx_event_connect_peer(&peer); status != NGX_OK && status != NGX_AGAIN) {
        throw std::runtime_error("cannot connect");
    }
    connection_ = peer.connection;
    connection_->data = this;
    connection_->read->handler = connection_->write->handler = [](ngx_event_t* event) noexcept {
        auto* self = static_cast<NginxSocket*>(static_cast<ngx_connection_t*>(event->data)->data);
        guarded(event->log, [&] { self->on_ready_(!event->write); });
    };
    if (target.sockaddr.sa_family != AF_UNIX) {
        ngx_tcp_nodelay(connection_);
    }
}

void NginxSocket::close() {
    if (connection_ != nullptr) {
        ngx_close_connection(std::exchange(connection_, nullptr));
    }
}

void NginxSocket::send(std::string& bytes) {
    while (connection_->write->ready && !bytes.empty()) {
        const ssize_t sent = connection_->send(connection_, reinterpret_cast<u_char*>(bytes.data()), bytes.size());
        if (sent == NGX_ERROR) {
            throw std::runtime_error("cannot connect or send");
        }
        if (sent > 0) {
            bytes.erase(0, static_cast<std::size_t>(sent));
        }
    }
    if (ngx_handle_write_event(connection_->write, 0) != NGX_OK) {
        throw std::runtime_error("cannot watch the socket");
    }
}

bool NginxSocket::receive(const std::function<void(std::string_view)>& take) {
    std::array<u_char, 32768> buffer;
    while (is_open() && connection_->read->ready) {
        const ssize_t size = connection_->recv(connection_, buffer.data(), buffer.size());
        if (size == NGX_AGAIN) {
            break;
        }
        if (size <= 0) {
            return false;
        }
        take(view({static_cast<std::size_t>(size), buffer.data()}));
    }
    return true;
}

}  // namespace shortlink
