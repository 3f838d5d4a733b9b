#include "core/webhook/signature.hpp"

#include <sodium.h>

#include "core/base/crypto.hpp"
#include "core/text/escapes.hpp"
#include "core/text/text.hpp"

namespace shortlink {

std::string new_webhook_key() { return random_bytes(crypto_auth_hmacsha256_KEYBYTES); }

std::string webhook_secret(std::string_view key) { return "whsec_" + to_base64(key); }

std::string webhook_signature(std::string_view key, std::string_view message_id, Time sent_at, std::string_view body) {
    const std::string content = concat(message_id, ".", to_unix(sent_at), ".", body);
    std::string mac(crypto_auth_hmacsha256_BYTES, '\0');
    crypto_auth_hmacsha256_state state;
    crypto_auth_hmacsha256_init(&state, reinterpret_cast<const unsigned char*>(key.data()), key.size());
    crypto_auth_hmacsha256_update(&state, reinterpret_cast<const unsigned char*>(content.data()), content.size());
    crypto_auth_hmacsha256_final(&state, reinterpret_cast<unsigned char*>(mac.data()));
    return "v1," + to_base64(mac);
}

}  // namespace shortlink
