#include "redis/client/redis_dialer.hpp"

#include <netdb.h>
#include <sys/un.h>

#include <vector>

#include "core/text/text.hpp"

namespace shortlink {
namespace {

// Blocks, unless `flags` has AI_NUMERICHOST.
std::string find_socket_address(const Address& address, std::uint64_t attempt, int flags) {
    if (address.is_unix()) {
        sockaddr_un local{AF_UNIX, {}};
        address.host.copy(local.sun_path, sizeof local.sun_path - 1);
        return {reinterpret_cast<const char*>(&local), sizeof local};
    }
    addrinfo hints{};
    hints.ai_socktype = SOCK_STREAM;
    hints.ai_flags = flags;
    addrinfo* list = nullptr;
    if (getaddrinfo(address.host.c_str(), concat(address.port).c_str(), &hints, &list) != 0) {
        return {};
    }
    const std::unique_ptr<addrinfo, decltype(&freeaddrinfo)> owner(list, freeaddrinfo);
    std::vector<std::string> found;
    for (const addrinfo* entry = list; entry != nullptr; entry = entry->ai_next) {
        found.emplace_back(reinterpret_cast<const char*>(entry->ai_addr), entry->ai_addrlen);
    }
    return found[attempt % found.size()];
}

}  // namespace

RedisDialer::RedisDialer(const RedisSettings& settings, EventLoop& loop, Threads& threads, Zone& zone)
    : settings_(settings), loop_(loop), zone_(zone), name_lane_(threads, "sl-names", {4, 256}) {}

bool RedisDialer::resolve(const Address& address, std::uint64_t attempt, const std::weak_ptr<Resolved>& resolved) {
    const auto deliver = [&loop = loop_, resolved](std::string found) {
        loop.post([resolved, found = std::move(found)] {
            if (const std::shared_ptr<Resolved> listener = resolved.lock()) {
                (*listener)(found);
            }
        });
    };
    if (std::string literal = find_socket_address(address, attempt, AI_NUMERICHOST); !literal.empty()) {
        deliver(std::move(literal));
        return true;
    }
    return name_lane_.submit([deliver, address, attempt] { deliver(find_socket_address(address, attempt, 0)); });
}

std::optional<TlsSession> RedisDialer::start_tls(const Address& address) {
    const std::string& ca_path = settings_.ssl_ca;
    if (ca_path.empty()) {
        return std::nullopt;
    }
    if (!trust_) {
        TlsTrust trust(ca_path);
        if (!settings_.client_certificate.empty()) {
            trust.identify_as(settings_.client_certificate, settings_.client_key);
        }
        trust_ = std::move(trust);
    }
    return TlsSession(*trust_, address.is_unix() ? "localhost" : address.host);
}

}  // namespace shortlink
