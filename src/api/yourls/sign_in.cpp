#include "api/yourls/sign_in.hpp"

#include <openssl/err.h>
#include <openssl/evp.h>

#include <algorithm>
#include <array>
#include <stdexcept>

#include "core/base/crypto.hpp"
#include "core/text/escapes.hpp"
#include "core/text/text.hpp"
#include "service/access/authenticator.hpp"

namespace shortlink::yourls {
namespace {

// In both directions, as in YOURLS.
constexpr std::chrono::hours signature_life{12};

struct SignatureHash {
    std::string_view name;
    std::size_t hex_digits;
    const EVP_MD* (*algorithm)();
};

constexpr std::array<SignatureHash, 5> signature_hashes{{
    {"md5", 32, EVP_md5},
    {"sha1", 40, EVP_sha1},
    {"sha256", 64, EVP_sha256},
    {"sha384", 96, EVP_sha384},
    {"sha512", 128, EVP_sha512},
}};

std::string hex_digest(const SignatureHash& hash, std::string_view text) {
    std::array<unsigned char, EVP_MAX_MD_SIZE> bytes{};
    unsigned size = 0;
    if (EVP_Digest(text.data(), text.size(), bytes.data(), &size, hash.algorithm(), nullptr) != 1) {
        ERR_clear_error();
        throw std::runtime_error(concat("OpenSSL does not offer ", hash.name));
    }
    return to_hex({reinterpret_cast<const char*>(bytes.data()), size});
}

Result<Caller> check_timed_signature(const Services& services, const Request& request, const Form& parameters) {
    const std::string signature = ascii_lower(find_field(parameters, "signature").value_or(""));
    const std::string_view timestamp = find_field(parameters, "timestamp").value_or("");
    // Some clients send a fraction of a second too.
    const std::int64_t signed_at = parse_integer(timestamp.substr(0, timestamp.find('.'))).value_or(0);
    const Time now = current_time();
    if (signed_at <= to_unix(now - signature_life) || signed_at >= to_unix(now + signature_life)) {
        return field_problem("timestamp", "must be Unix seconds, within 12 hours of now", Error::forbidden);
    }
    // YOURLS's default has been md5 and sha256, so the signature's length decides where no hash is named.
    const std::optional<std::string_view> name = find_field(parameters, "hash");
    const auto* hash = std::find_if(signature_hashes.begin(), signature_hashes.end(), [&](const SignatureHash& known) {
        return name ? known.name == *name : known.hex_digits == signature.size();
    });
    if (hash == signature_hashes.end()) {
        return Problem{Error::forbidden, "a timed signature must be the hex of md5, sha1, sha256, sha384 or sha512"};
    }
    const auto matches = [&](std::string_view token) {
        return secrets_equal(signature, hex_digest(*hash, concat(timestamp, token))) ||
               secrets_equal(signature, hex_digest(*hash, concat(token, timestamp)));
    };
    return services.authenticator().authenticate_signature(matches, request.client);
}

}  // namespace

Result<Caller> sign_in(const Services& services, const Request& request, const Form& parameters) {
    if (const std::optional<std::string_view> signature = find_field(parameters, "signature")) {
        return find_field(parameters, "timestamp") ? check_timed_signature(services, request, parameters)
                                                   : services.authenticator().authenticate(*signature, request.client);
    }
    const std::optional<std::string_view> name = find_field(parameters, "username");
    const std::optional<std::string_view> password = find_field(parameters, "password");
    if (!name && !password) {
        return Problem{Error::missing_key, "send signature, or username and password"};
    }
    if (!name || !password) {
        return Problem{Error::wrong_key, "send both username and password"};
    }
    return services.passwords().sign_in(*name, *password, request.client);
}

}  // namespace shortlink::yourls
