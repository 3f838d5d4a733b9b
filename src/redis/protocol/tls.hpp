// A TLS client as a filter of bytes, through OpenSSL's memory buffers. It has no socket, and needs no SSL in nginx.
// One thread for each object. Every failure is a std::runtime_error that names the cause.
#pragma once

#include <memory>
#include <string>
#include <string_view>

struct ssl_ctx_st;
struct ssl_st;

namespace shortlink {

// The authorities in one PEM file, and no others.
class TlsTrust {
public:
    explicit TlsTrust(const std::string& ca_path);

    // For servers that ask who the client is. Both are PEM text, and the chain starts with the client's certificate.
    void identify_as(std::string_view chain, std::string_view key);

private:
    friend class TlsSession;

    std::unique_ptr<ssl_ctx_st, void (*)(ssl_ctx_st*)> context_;
};

class TlsSession {
public:
    // The server's certificate must chain to `trust` and be made out to `host`, a name or an IP address.
    TlsSession(const TlsTrust& trust, const std::string& host);

    // Appends to `wire` what must be sent. Empties `plain`, but not before the server has been verified.
    void encrypt(std::string& plain, std::string& wire);

    // Takes received bytes, and returns the text that they complete. Call encrypt() afterwards.
    std::string decrypt(std::string_view wire);

private:
    void expect_to_wait(int status) const;

    std::unique_ptr<ssl_st, void (*)(ssl_st*)> session_;
};

}  // namespace shortlink
