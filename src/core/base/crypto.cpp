#include "core/base/crypto.hpp"

#include <sodium.h>

#include <stdexcept>

#include "core/text/bytes.hpp"

namespace shortlink {
namespace {

constexpr std::size_t nonce_size = crypto_secretbox_NONCEBYTES;
constexpr std::size_t encryption_overhead = nonce_size + crypto_secretbox_MACBYTES;

const unsigned char* unsigned_bytes(std::string_view bytes) {
    return reinterpret_cast<const unsigned char*>(bytes.data());
}

}  // namespace

void start_crypto() {
    if (sodium_init() < 0) {
        throw std::runtime_error("libsodium cannot start");
    }
}

std::uint64_t random_number() {
    std::uint64_t value = 0;
    randombytes_buf(&value, sizeof value);
    return value;
}

std::string random_bytes(std::size_t size) {
    std::string bytes(size, '\0');
    randombytes_buf(bytes.data(), size);
    return bytes;
}

std::string random_text(std::size_t length, std::string_view alphabet) {
    // Bytes from here on would favour the alphabet's first letters.
    const std::size_t unbiased = 256 - 256 % alphabet.size();
    std::string text;
    while (text.size() < length) {
        for (const char c : random_bytes(length + 4)) {
            const auto byte = static_cast<unsigned char>(c);
            if (byte < unbiased && text.size() < length) {
                text += alphabet[byte % alphabet.size()];
            }
        }
    }
    return text;
}

std::string digest(std::initializer_list<std::string_view> parts) {
    ByteWriter input;
    for (const std::string_view part : parts) {
        input.text(part);
    }
    std::string out(digest_size, '\0');
    crypto_generichash(reinterpret_cast<unsigned char*>(out.data()), out.size(), unsigned_bytes(input.bytes()),
                       input.bytes().size(), nullptr, 0);
    return out;
}

bool secrets_equal(std::string_view a, std::string_view b) {
    return sodium_memcmp(digest({a}).data(), digest({b}).data(), digest_size) == 0;
}

std::string encrypt(std::string_view bytes, std::string_view key) {
    std::string out = random_bytes(nonce_size);
    out.resize(encryption_overhead + bytes.size());
    crypto_secretbox_easy(reinterpret_cast<unsigned char*>(&out[nonce_size]), unsigned_bytes(bytes), bytes.size(),
                          unsigned_bytes(out), unsigned_bytes(key));
    return out;
}

std::optional<std::string> decrypt(std::string_view encrypted, std::string_view key) {
    if (encrypted.size() < encryption_overhead) {
        return std::nullopt;
    }
    std::string out(encrypted.size() - encryption_overhead, '\0');
    const int status = crypto_secretbox_open_easy(
        reinterpret_cast<unsigned char*>(out.data()), unsigned_bytes(encrypted.substr(nonce_size)),
        encrypted.size() - nonce_size, unsigned_bytes(encrypted), unsigned_bytes(key));
    return status == 0 ? std::optional(std::move(out)) : std::nullopt;
}

}  // namespace shortlink
