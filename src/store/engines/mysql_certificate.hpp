// For ssl_verify=ca: has the client library take a server's certificate whatever its name. Not on the event loop.
//
// The library checks the authority and the name together, or neither, and then it also talks to a server without TLS.
// But it can insist on one certificate. So the authority is checked here, in a handshake that sends no password, and
// the library is told the fingerprint.
#pragma once

#include <chrono>
#include <memory>
#include <string>

#include "core/net/address.hpp"

namespace shortlink {

// An option file for the library, which lies in memory and ends with this object.
class PinnedCertificate {
public:
    // Throws StoreError unless the server shows a certificate from an authority in the file `ssl_ca`.
    PinnedCertificate(const Address& address, const std::string& ssl_ca, std::chrono::milliseconds timeout);
    PinnedCertificate(const PinnedCertificate&) = delete;
    PinnedCertificate& operator=(const PinnedCertificate&) = delete;
    ~PinnedCertificate();

    std::string option_file() const;

private:
    int file_ = -1;
};

// Asks each server once, since it counts such a handshake against the host, until forget_certificate() is called.
std::shared_ptr<const PinnedCertificate> pin_certificate(const Address& address, const std::string& ssl_ca,
                                                         std::chrono::milliseconds timeout);
void forget_certificate(const Address& address);

}  // namespace shortlink
