#include "core/crypto.hpp"

#include <sodium.h>

#include <stdexcept>

#include "core/bytes.hpp"

namespace shortlink {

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
    crypto_generichash(reinterpret_cast<unsigned char*>(out.data()), out.size(),
                       reinterpret_cast<const unsigned char*>(input.bytes().data()), input.bytes().size(), nullptr, 0);
    return out;
}

bool secrets_equal(std::string_view a, std::string_view b) {
    return sodium_memcmp(digest({a}).data(), digest({b}).data(), digest_size) == 0;
}

}  // namespace shortlink
