#include "store/engines/mysql_certificate.hpp"

#include <openssl/err.h>
#include <openssl/ssl.h>
#include <sys/mman.h>
#include <sys/socket.h>
#include <unistd.h>

#include <array>
#include <map>
#include <mutex>

#include "core/text/escapes.hpp"
#include "core/text/text.hpp"
#include "store/sql/connection.hpp"

namespace shortlink {
namespace {

using OwnedBio = std::unique_ptr<BIO, decltype(&BIO_free)>;

// The protocol's SSLRequest: its length and number, the flags for TLS and version 4.1, a packet size and utf8mb4.
constexpr std::array<unsigned char, 36> tls_request{32, 0, 0, 1, 0x01, 0x8a, 0, 0, 0, 0, 0, 1, 45};

[[noreturn]] void throw_for_server(StoreError::Kind kind, const Address& address, std::string_view cause) {
    ERR_clear_error();
    throw StoreError(kind, concat("MySQL ", format_address(address), ": ", cause));
}

// Null if no address of the host takes the connection.
OwnedBio open_socket(const Address& address, std::chrono::milliseconds timeout) {
    BIO_ADDRINFO* first = nullptr;
    BIO_lookup(address.host.c_str(), address.is_unix() ? nullptr : concat(address.port).c_str(), BIO_LOOKUP_CLIENT,
               address.is_unix() ? AF_UNIX : AF_UNSPEC, SOCK_STREAM, &first);
    const std::unique_ptr<BIO_ADDRINFO, decltype(&BIO_ADDRINFO_free)> all(first, BIO_ADDRINFO_free);
    const timeval limit{std::chrono::ceil<std::chrono::seconds>(timeout).count(), 0};
    for (const BIO_ADDRINFO* each = first; each != nullptr; each = BIO_ADDRINFO_next(each)) {
        const int descriptor = socket(BIO_ADDRINFO_family(each), SOCK_STREAM | SOCK_CLOEXEC, 0);
        OwnedBio stream(BIO_new_socket(descriptor, BIO_CLOSE), BIO_free);
        setsockopt(descriptor, SOL_SOCKET, SO_RCVTIMEO, &limit, sizeof limit);
        setsockopt(descriptor, SOL_SOCKET, SO_SNDTIMEO, &limit, sizeof limit);
        if (BIO_connect(descriptor, BIO_ADDRINFO_address(each), 0) == 1) {
            return stream;
        }
    }
    return {nullptr, BIO_free};
}

// The server's first packet, or nothing.
std::string read_greeting(BIO* stream) {
    const int descriptor = static_cast<int>(BIO_get_fd(stream, nullptr));
    std::array<unsigned char, 4> head{};
    if (recv(descriptor, head.data(), head.size(), MSG_WAITALL) != std::ssize(head)) {
        return {};
    }
    std::string packet(head[0] + head[1] * 256U, '\0');
    return recv(descriptor, packet.data(), packet.size(), MSG_WAITALL) == std::ssize(packet) ? packet : "";
}

std::string checked_fingerprint(const Address& address, const std::string& ssl_ca, std::chrono::milliseconds timeout) {
    OwnedBio stream = open_socket(address, timeout);
    const std::string greeting = stream ? read_greeting(stream.get()) : "";
    // An error packet has its text after a mark and a number.
    if (greeting.size() < 4 || greeting[0] == '\xff') {
        throw_for_server(StoreError::Kind::unreachable, address,
                         greeting.size() < 4 ? "it does not answer" : greeting.substr(3));
    }
    BIO_write(stream.get(), tls_request.data(), tls_request.size());

    const std::unique_ptr<SSL_CTX, decltype(&SSL_CTX_free)> context(SSL_CTX_new(TLS_client_method()), SSL_CTX_free);
    if (!context || SSL_CTX_load_verify_file(context.get(), ssl_ca.c_str()) != 1) {
        throw_for_server(StoreError::Kind::denied, address, concat("TLS: cannot read the authorities in ", ssl_ca));
    }
    SSL_CTX_set_verify(context.get(), SSL_VERIFY_PEER, nullptr);
    const std::unique_ptr<SSL, decltype(&SSL_free)> tls(SSL_new(context.get()), SSL_free);
    if (!tls) {
        throw std::bad_alloc();
    }
    BIO* const handed_over = stream.release();
    SSL_set_bio(tls.get(), handed_over, handed_over);
    // SHA-1 is the one digest that every release of the library takes.
    std::array<unsigned char, SHA_DIGEST_LENGTH> print{};
    if (SSL_connect(tls.get()) != 1 || SSL_get0_peer_certificate(tls.get()) == nullptr ||
        X509_digest(SSL_get0_peer_certificate(tls.get()), EVP_sha1(), print.data(), nullptr) != 1) {
        const long verdict = SSL_get_verify_result(tls.get());
        throw_for_server(StoreError::Kind::denied, address,
                         concat("TLS: ", verdict != X509_V_OK ? X509_verify_cert_error_string(verdict)
                                                              : "the handshake failed; does the server offer TLS?"));
    }
    return to_hex({reinterpret_cast<const char*>(print.data()), print.size()});
}

struct KnownCertificates {
    std::mutex mutex;
    std::map<std::string, std::shared_ptr<const PinnedCertificate>> by_address;
};

// Never destroyed, since a thread that waits for a server may outlast the worker.
KnownCertificates& known_certificates() {
    static auto* const known = new KnownCertificates;
    return *known;
}

}  // namespace

PinnedCertificate::PinnedCertificate(const Address& address, const std::string& ssl_ca,
                                     std::chrono::milliseconds timeout) {
    const std::string options = concat("[client]\nssl-fp=", checked_fingerprint(address, ssl_ca, timeout), "\n");
    file_ = memfd_create("shortlink", MFD_CLOEXEC);
    // The library passes over a file that it cannot open, and would then check nothing.
    if (write(file_, options.data(), options.size()) != std::ssize(options) ||
        access(option_file().c_str(), R_OK) != 0) {
        close(file_);
        throw_for_server(StoreError::Kind::unreachable, address, "ssl_verify=ca needs a free descriptor and /proc");
    }
}

PinnedCertificate::~PinnedCertificate() { close(file_); }

std::string PinnedCertificate::option_file() const { return concat("/proc/self/fd/", file_); }

std::shared_ptr<const PinnedCertificate> pin_certificate(const Address& address, const std::string& ssl_ca,
                                                         std::chrono::milliseconds timeout) {
    KnownCertificates& known = known_certificates();
    std::unique_lock lock(known.mutex);
    if (const auto found = known.by_address.find(format_address(address)); found != known.by_address.end()) {
        return found->second;
    }
    lock.unlock();
    auto pinned = std::make_shared<const PinnedCertificate>(address, ssl_ca, timeout);
    lock.lock();
    return known.by_address[format_address(address)] = std::move(pinned);
}

void forget_certificate(const Address& address) {
    const std::lock_guard lock(known_certificates().mutex);
    known_certificates().by_address.erase(format_address(address));
}

}  // namespace shortlink
