#include "nginx/redis_connection.hpp"

#include <netdb.h>

#include <algorithm>

#include "core/text.hpp"
#include "nginx/boundary.hpp"

namespace shortlink {
namespace {

constexpr std::size_t most_pending_commands = 65536;
constexpr std::size_t largest_output = std::size_t{16} << 20U;
constexpr std::chrono::milliseconds first_back_off{100};
constexpr std::chrono::milliseconds longest_back_off{1000};

// A sockaddr's bytes. Blocks. Successive attempts take a name's addresses in turn.
std::optional<std::string> resolve_address(const Address& address, std::uint64_t attempt) {
    if (address.is_unix()) {
        sockaddr_un local{AF_UNIX, {}};
        address.host.copy(local.sun_path, sizeof local.sun_path - 1);
        return std::string(reinterpret_cast<const char*>(&local), sizeof local);
    }
    addrinfo hints{};
    hints.ai_socktype = SOCK_STREAM;
    addrinfo* list = nullptr;
    if (getaddrinfo(address.host.c_str(), concat(address.port).c_str(), &hints, &list) != 0) {
        return std::nullopt;
    }
    const std::unique_ptr<addrinfo, decltype(&freeaddrinfo)> owner(list, freeaddrinfo);
    std::vector<std::string> found;
    for (const addrinfo* entry = list; entry != nullptr; entry = entry->ai_next) {
        found.emplace_back(reinterpret_cast<const char*>(entry->ai_addr), entry->ai_addrlen);
    }
    return found[attempt % found.size()];
}

}  // namespace

RedisConnection::RedisConnection(Node& node, Lane& name_lane, Address address)
    : node_(node),
      settings_(*node.settings.redis),
      name_lane_(name_lane),
      address_(std::move(address)),
      name_("Redis " + format_address(address_)),
      flush_timer_(node.loop.make_timer([this] { flush(); })),
      deadline_timer_(node.loop.make_timer([this] { check_deadline(); })),
      probe_timer_(node.loop.make_timer([this] { begin_connecting(); })) {
    probe_timer_->fire_in({});
}

bool RedisConnection::send(std::initializer_list<std::string_view> command, Receiver receiver) {
    if (down_ || pending_.size() >= most_pending_commands || output_.size() >= largest_output) {
        return false;
    }
    begin_connecting();
    enqueue(command, std::move(receiver));
    return true;
}

void RedisConnection::close() {
    down_ = true;
    drop_socket();
    probe_timer_->cancel();
    pending_.clear();
}

void RedisConnection::enqueue(std::initializer_list<std::string_view> command, Receiver receiver) {
    append_command(output_, command);
    pending_.push_back({std::move(receiver), loop_instant()});
    flush_timer_->fire_soon();
    if (!deadline_timer_->is_set()) {
        deadline_timer_->fire_in(settings_.timeout);
    }
}

void RedisConnection::begin_connecting() {
    if (socket_ != nullptr || connecting_) {
        return;
    }
    connecting_ = true;
    reader_.emplace();
    const Receiver must_succeed = [this](const Reply* reply) {
        if (reply != nullptr && reply->kind == Reply::Kind::error) {
            fail(reply->text);
        }
    };
    if (!settings_.password.empty()) {
        settings_.user.empty() ? enqueue({"AUTH", settings_.password}, must_succeed)
                               : enqueue({"AUTH", settings_.user, settings_.password}, must_succeed);
    }
    if (settings_.db != 0) {
        enqueue({"SELECT", concat(settings_.db)}, must_succeed);
    }
    enqueue({"GET", settings_.prefix}, [this, must_succeed](const Reply* reply) {
        must_succeed(reply);
        if (socket_ != nullptr && std::exchange(down_, false)) {
            back_off_ = {};
            log(Severity::warning, name_ + " answers again");
        }
    });
    // If the lane is full, the deadline ends this attempt.
    static_cast<void>(name_lane_.submit([this, generation = generation_] {
        node_.loop.post([this, generation, resolved = resolve_address(address_, generation)] {
            if (generation == generation_) {
                connect(resolved);
            }
        });
    }));
}

void RedisConnection::connect(const std::optional<std::string>& socket_address) {
    if (!socket_address) {
        fail("the name does not resolve");
        return;
    }
    ngx_sockaddr_t target{};
    socket_address->copy(reinterpret_cast<char*>(&target), sizeof target);
    ngx_str_t name = to_ngx(name_);
    ngx_peer_connection_t peer{};
    peer.sockaddr = &target.sockaddr;
    peer.socklen = static_cast<socklen_t>(socket_address->size());
    peer.name = &name;
    peer.get = ngx_event_get_peer;
    peer.log = ngx_cycle->log;
    peer.log_error = NGX_ERROR_INFO;
    if (const ngx_int_t status = ngx_event_connect_peer(&peer); status != NGX_OK && status != NGX_AGAIN) {
        fail("cannot connect");
        return;
    }
    connecting_ = false;
    socket_ = peer.connection;
    socket_->data = this;
    socket_->read->handler = socket_->write->handler = [](ngx_event_t* event) noexcept {
        auto* self = static_cast<RedisConnection*>(static_cast<ngx_connection_t*>(event->data)->data);
        guarded(event->log, [&] { event->write ? self->flush() : self->receive(); });
    };
    if (!address_.is_unix()) {
        ngx_tcp_nodelay(socket_);
    }
    flush();
}

void RedisConnection::flush() {
    while (socket_ != nullptr && socket_->write->ready && !output_.empty()) {
        const ssize_t sent = socket_->send(socket_, reinterpret_cast<u_char*>(output_.data()), output_.size());
        if (sent == NGX_ERROR) {
            fail("cannot connect or send");
        } else if (sent > 0) {
            output_.erase(0, static_cast<std::size_t>(sent));
        }
    }
    if (socket_ != nullptr && ngx_handle_write_event(socket_->write, 0) != NGX_OK) {
        fail("cannot watch the socket");
    }
}

void RedisConnection::receive() {
    std::array<u_char, 32768> buffer;
    while (socket_ != nullptr && socket_->read->ready) {
        const ssize_t size = socket_->recv(socket_, buffer.data(), buffer.size());
        if (size == NGX_AGAIN) {
            break;
        }
        if (size <= 0) {
            // Closing an idle connection is the server's right. The probe finds out if it is more than that.
            pending_.empty() ? (drop_socket(), probe_timer_->fire_in(first_back_off))
                             : fail("the connection was refused or closed");
            return;
        }
        try {
            reader_->feed(view({static_cast<std::size_t>(size), buffer.data()}));
            for (std::optional<Reply> reply; socket_ != nullptr && (reply = reader_->next());) {
                if (pending_.empty()) {
                    throw std::runtime_error(reply->kind == Reply::Kind::error ? reply->text
                                                                               : "a reply that nobody asked for");
                }
                const Receiver receiver = std::move(pending_.front().receiver);
                pending_.pop_front();
                if (receiver) {
                    receiver(&*reply);
                }
            }
        } catch (const std::runtime_error& error) {
            fail(error.what());
        }
    }
}

void RedisConnection::check_deadline() {
    if (pending_.empty()) {
        return;
    }
    const std::chrono::milliseconds left = pending_.front().sent + settings_.timeout - loop_instant();
    left.count() > 0 ? deadline_timer_->fire_in(left) : fail("no answer within the timeout");
}

void RedisConnection::fail(const std::string& cause) {
    complain_(Severity::error, concat(name_, " is skipped: ", cause));
    node_.zone.counters().add(Counter::redis_errors);
    down_ = true;
    drop_socket();
    back_off_ = std::clamp(back_off_ * 2, first_back_off, longest_back_off);
    probe_timer_->fire_in(back_off_);
    for (const Pending& pending : std::exchange(pending_, {})) {
        if (pending.receiver) {
            pending.receiver(nullptr);
        }
    }
}

void RedisConnection::drop_socket() {
    if (socket_ != nullptr) {
        ngx_close_connection(std::exchange(socket_, nullptr));
    }
    connecting_ = false;
    ++generation_;
    output_.clear();
    flush_timer_->cancel();
    deadline_timer_->cancel();
}

}  // namespace shortlink
