#include "redis/protocol/tls.hpp"

#include <openssl/err.h>
#include <openssl/pem.h>
#include <openssl/ssl.h>
#include <openssl/x509v3.h>

#include <array>
#include <stdexcept>

#include "core/text/text.hpp"

namespace shortlink {
namespace {

// Leaves OpenSSL's queue of errors empty, since nginx raises an alert for what it finds there.
[[noreturn]] void throw_tls_error(std::string_view what) {
    const char* reason = ERR_reason_error_string(ERR_peek_last_error());
    ERR_clear_error();
    throw std::runtime_error(reason == nullptr ? std::string(what) : concat(what, ": ", reason));
}

bool expect_host(SSL* session, const std::string& host) {
    X509_VERIFY_PARAM* rules = SSL_get0_param(session);
    if (X509_VERIFY_PARAM_set1_ip_asc(rules, host.c_str()) == 1) {
        return true;
    }
    ERR_clear_error();
    X509_VERIFY_PARAM_set_hostflags(rules, X509_CHECK_FLAG_NO_PARTIAL_WILDCARDS);
    return !host.empty() && X509_VERIFY_PARAM_set1_host(rules, host.data(), host.size()) == 1 &&
           SSL_set_tlsext_host_name(session, host.c_str()) == 1;
}

template <typename Object>
using Owned = std::unique_ptr<Object, void (*)(Object*)>;

Owned<BIO> reader_of(std::string_view text) {
    return {BIO_new_mem_buf(text.data(), static_cast<int>(text.size())), BIO_vfree};
}

// Or OpenSSL would ask for one on the terminal.
int no_passphrase(char* /*buffer*/, int /*size*/, int /*writing*/, void* /*data*/) { return -1; }

}  // namespace

TlsTrust::TlsTrust(const std::string& ca_path) : context_(SSL_CTX_new(TLS_client_method()), SSL_CTX_free) {
    if (!context_ || SSL_CTX_set_min_proto_version(context_.get(), TLS1_2_VERSION) != 1) {
        throw_tls_error("cannot set up TLS");
    }
    if (SSL_CTX_load_verify_locations(context_.get(), ca_path.c_str(), nullptr) != 1) {
        throw_tls_error(concat("cannot read PEM certificates from ", ca_path));
    }
    SSL_CTX_set_verify(context_.get(), SSL_VERIFY_PEER, nullptr);
    SSL_CTX_set_options(context_.get(), SSL_OP_NO_RENEGOTIATION);
}

void TlsTrust::identify_as(std::string_view chain, std::string_view key) {
    const Owned<BIO> certificates = reader_of(chain);
    const auto next = [&] {
        return Owned<X509>(PEM_read_bio_X509(certificates.get(), nullptr, no_passphrase, nullptr), X509_free);
    };
    if (const Owned<X509> own = next(); !own || SSL_CTX_use_certificate(context_.get(), own.get()) != 1) {
        throw_tls_error("the certificate is not usable PEM");
    }
    while (const Owned<X509> issuer = next()) {
        SSL_CTX_add1_chain_cert(context_.get(), issuer.get());
    }
    ERR_clear_error();
    const Owned<EVP_PKEY> secret(PEM_read_bio_PrivateKey(reader_of(key).get(), nullptr, no_passphrase, nullptr),
                                 EVP_PKEY_free);
    if (!secret) {
        throw_tls_error("the key is not PEM without a passphrase");
    }
    if (SSL_CTX_use_PrivateKey(context_.get(), secret.get()) != 1 || SSL_CTX_check_private_key(context_.get()) != 1) {
        throw_tls_error("the key does not belong to the certificate");
    }
}

TlsSession::TlsSession(const TlsTrust& trust, const std::string& host)
    : session_(SSL_new(trust.context_.get()), SSL_free) {
    if (!session_) {
        throw_tls_error("cannot set up TLS");
    }
    SSL* session = session_.get();
    SSL_set_bio(session, BIO_new(BIO_s_mem()), BIO_new(BIO_s_mem()));
    if (SSL_get_rbio(session) == nullptr || SSL_get_wbio(session) == nullptr || !expect_host(session, host)) {
        throw_tls_error("cannot set up TLS");
    }
    SSL_set_connect_state(session);
}

void TlsSession::encrypt(std::string& plain, std::string& wire) {
    SSL* session = session_.get();
    ERR_clear_error();
    std::size_t size = 0;
    int status = SSL_do_handshake(session);
    if (status == 1 && !plain.empty()) {
        status = SSL_write_ex(session, plain.data(), plain.size(), &size);
        plain.erase(0, size);
    }
    if (status != 1) {
        expect_to_wait(status);
    }
    std::array<char, 16384> buffer;
    while (BIO_read_ex(SSL_get_wbio(session), buffer.data(), buffer.size(), &size) == 1) {
        wire.append(buffer.data(), size);
    }
}

std::string TlsSession::decrypt(std::string_view wire) {
    SSL* session = session_.get();
    ERR_clear_error();
    std::size_t size = 0;
    if (!wire.empty() && BIO_write_ex(SSL_get_rbio(session), wire.data(), wire.size(), &size) != 1) {
        throw_tls_error("TLS failed");
    }
    std::string plain;
    std::array<char, 16384> buffer;
    while (SSL_read_ex(session, buffer.data(), buffer.size(), &size) == 1) {
        plain.append(buffer.data(), size);
    }
    // After an orderly goodbye the socket closes, which the caller sees for itself.
    if (SSL_get_error(session, 0) != SSL_ERROR_ZERO_RETURN) {
        expect_to_wait(0);
    }
    return plain;
}

void TlsSession::expect_to_wait(int status) const {
    if (SSL_get_error(session_.get(), status) == SSL_ERROR_WANT_READ) {
        return;
    }
    if (const long verdict = SSL_get_verify_result(session_.get()); verdict != X509_V_OK) {
        ERR_clear_error();
        throw std::runtime_error(concat("its certificate is refused: ", X509_verify_cert_error_string(verdict)));
    }
    throw_tls_error("TLS failed");
}

}  // namespace shortlink
