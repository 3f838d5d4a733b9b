#include "redis/client/redis_connection.hpp"

#include <algorithm>
#include <utility>

#include "cache/condition_table.hpp"
#include "core/text/text.hpp"
#include "redis/protocol/sentinel_votes.hpp"

namespace shortlink {
namespace {

constexpr std::size_t most_pending_commands = 65536;
constexpr std::size_t largest_output = std::size_t{16} << 20U;
constexpr std::chrono::milliseconds first_back_off{100};
constexpr std::chrono::milliseconds longest_back_off{1000};

bool is_error_reply(const Reply* reply) { return reply != nullptr && reply->kind == Reply::Kind::error; }

bool is_cluster_error(std::string_view error) {
    return error.starts_with("MOVED ") || error.starts_with("ASK ") || error.starts_with("CLUSTERDOWN ");
}

}  // namespace

RedisConnection::RedisConnection(RedisDialer& dialer, Address address, Role role)
    : dialer_(dialer),
      settings_(dialer.settings()),
      address_(std::move(address)),
      role_(role),
      name_(concat(role == Role::sentinel ? "Sentinel " : "Redis ", format_address(address_))),
      flush_timer_(dialer.loop().make_timer([this] { flush(); })),
      deadline_timer_(dialer.loop().make_timer([this] { check_deadline(); })),
      probe_timer_(dialer.loop().make_timer([this] { begin_connecting(); })),
      resolved_(std::make_shared<RedisDialer::Resolved>([this](std::string found) { on_resolved(std::move(found)); })),
      socket_(dialer.loop(), [this](bool readable) { readable ? receive() : flush(); }) {
    probe_timer_->fire_in({});
}

bool RedisConnection::send(std::string_view command, RedisReceiver receiver) {
    if (!admit()) {
        return false;
    }
    enqueue(command, std::move(receiver));
    return true;
}

bool RedisConnection::ask(std::string_view command, ReplyReceiver receiver) {
    if (!admit()) {
        return false;
    }
    enqueue(command, std::move(receiver));
    return true;
}

void RedisConnection::check_writes() { send(format_command({"DEL", settings_.prefix}), {}); }

void RedisConnection::report(std::string_view cause) {
    const bool wrong_mode = settings_.mode != RedisMode::cluster && is_cluster_error(cause);
    complain_of_reply_(Severity::error, concat(name_, ": ", cause, wrong_mode ? "; add mode=cluster" : ""));
    dialer_.count_error();
}

bool RedisConnection::admit() {
    if (down_ || pending_.size() >= most_pending_commands || output_.size() >= largest_output) {
        return false;
    }
    begin_connecting();
    return true;
}

void RedisConnection::enqueue(std::string_view command, AnyReceiver receiver) {
    output_ += command;
    pending_.push_back({std::move(receiver), dialer_.loop().now()});
    flush_timer_->fire_soon();
    if (!deadline_timer_->is_set()) {
        deadline_timer_->fire_in(settings_.timeout);
    }
}

void RedisConnection::begin_connecting() {
    if (socket_.is_open() || connecting_) {
        return;
    }
    connecting_ = true;
    reader_.emplace();
    greet();
    if (!resolving_ && next_address_.empty()) {
        // If that is refused, the deadline ends this attempt.
        resolving_ = dialer_.resolve(address_, attempts_++, resolved_);
    }
}

void RedisConnection::greet() {
    const ReplyReceiver must_succeed = [this](const Reply* reply) {
        if (is_error_reply(reply)) {
            fail(reply->text);
        }
    };
    const bool sentinel = role_ == Role::sentinel;
    const bool has_own_login = sentinel && !settings_.sentinel_password.empty();
    const std::string& user = has_own_login ? settings_.sentinel_user : settings_.user;
    const std::string& password = has_own_login ? settings_.sentinel_password : settings_.password;
    if (!password.empty()) {
        // Sentinels often ask for no password where their servers do. The probe shows whether this one does.
        enqueue(user.empty() ? format_command({"AUTH", password}) : format_command({"AUTH", user, password}),
                sentinel && !has_own_login ? ReplyReceiver() : must_succeed);
    }
    if (settings_.db != 0 && !sentinel) {
        enqueue(format_command({"SELECT", concat(settings_.db)}), must_succeed);
    }
    // Not PING, so that the user needs no more rights than the work itself does.
    enqueue(sentinel ? format_master_query(settings_.master) : format_command({"GET", settings_.prefix}),
            ReplyReceiver([this](const Reply* reply) { on_probe_reply(reply); }));
}

void RedisConnection::on_probe_reply(const Reply* reply) {
    if (is_error_reply(reply) && !is_cluster_error(reply->text)) {
        fail(reply->text);
    } else if (reply != nullptr && std::exchange(down_, false)) {
        back_off_ = {};
        if (!std::exchange(logged_cause_, {}).empty()) {
            log(Severity::error, name_ + " answers again");
        }
    }
}

void RedisConnection::on_resolved(std::string socket_address) {
    resolving_ = false;
    next_address_ = std::move(socket_address);
    if (connecting_) {
        next_address_.empty() ? fail("the name does not resolve") : flush();
    }
}

void RedisConnection::flush() {
    try {
        if (connecting_ && !next_address_.empty()) {
            const std::string target = std::exchange(next_address_, {});
            socket_.open(target, name_, dialer_.start_tls(address_));
            connecting_ = false;
        }
        if (socket_.is_open()) {
            socket_.write(output_);
        }
    } catch (const std::runtime_error& error) {
        fail(error.what());
    }
}

void RedisConnection::receive() {
    try {
        if (socket_.read([this](std::string_view bytes) { take_bytes(bytes); })) {
            return;
        }
    } catch (const std::runtime_error& error) {
        fail(error.what());
        return;
    }
    if (!pending_.empty()) {
        fail("the connection was refused or closed");
        return;
    }
    // Closing an idle connection is the server's right. The probe finds out if it is more than that.
    drop_socket();
    probe_timer_->fire_in(first_back_off);
}

void RedisConnection::take_bytes(std::string_view bytes) {
    reader_->feed(bytes);
    while (socket_.is_open()) {
        const std::optional<Reply> reply = reader_->next();
        if (!reply) {
            return;
        }
        if (pending_.empty()) {
            throw std::runtime_error(is_error_reply(&*reply) ? reply->text : "a reply that nobody asked for");
        }
        const AnyReceiver receiver = std::move(pending_.front().receiver);
        pending_.pop_front();
        deliver(receiver, &*reply);
    }
}

void RedisConnection::deliver(const AnyReceiver& receiver, const Reply* reply) {
    if (const auto* of_reply = std::get_if<ReplyReceiver>(&receiver)) {
        if (*of_reply) {
            (*of_reply)(reply);
        }
        return;
    }
    const auto& of_value = std::get<RedisReceiver>(receiver);
    // Only writes have no receiver.
    if (is_error_reply(reply) && !of_value && !is_cluster_error(reply->text)) {
        dialer_.conditions().raise(Condition::redis_unwritable, concat(name_, ": ", reply->text));
        dialer_.count_error();
    } else if (is_error_reply(reply)) {
        report(reply->text);
    }
    if (of_value) {
        of_value(value_of(reply));
    }
}

void RedisConnection::check_deadline() {
    if (pending_.empty()) {
        return;
    }
    const std::chrono::milliseconds left = pending_.front().sent + settings_.timeout - dialer_.loop().now();
    left.count() > 0 ? deadline_timer_->fire_in(left) : fail("no answer within the timeout");
}

void RedisConnection::fail(const std::string& cause) {
    if (cause != logged_cause_ && complain_of_outage_(Severity::error, concat(name_, " is skipped: ", cause))) {
        logged_cause_ = cause;
    }
    dialer_.count_error();
    down_ = true;
    drop_socket();
    back_off_ = std::clamp(back_off_ * 2, first_back_off, longest_back_off);
    probe_timer_->fire_in(back_off_);
    for (const Pending& pending : std::exchange(pending_, {})) {
        deliver(pending.receiver, nullptr);
    }
}

void RedisConnection::drop_socket() {
    socket_.close();
    connecting_ = false;
    output_.clear();
    flush_timer_->cancel();
    deadline_timer_->cancel();
}

}  // namespace shortlink
