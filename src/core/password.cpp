#include "core/password.hpp"

#include <sodium.h>

#include <array>
#include <condition_variable>
#include <mutex>
#include <new>

#include "core/crypto.hpp"
#include "core/text.hpp"

namespace shortlink {
namespace {

// Each hash records its own costs, so these can rise without harm to the stored ones.
constexpr std::size_t argon2_kibibytes = 19456;
constexpr std::size_t argon2_passes = 2;
constexpr std::size_t argon2_hash_size = 32;
constexpr int most_hashes_at_once = 2;

class HashingTurn {
public:
    HashingTurn() {
        std::unique_lock lock(queue().mutex);
        queue().freed.wait(lock, [] { return queue().running < most_hashes_at_once; });
        ++queue().running;
    }
    HashingTurn(const HashingTurn&) = delete;
    HashingTurn& operator=(const HashingTurn&) = delete;
    ~HashingTurn() {
        const std::lock_guard lock(queue().mutex);
        --queue().running;
        queue().freed.notify_one();
    }

private:
    struct Queue {
        std::mutex mutex;
        std::condition_variable freed;
        int running = 0;
    };

    // Never destroyed: a thread may still be hashing when the process exits.
    static Queue& queue() {
        static auto* const shared = new Queue;
        return *shared;
    }
};

std::string unpadded_base64(std::string_view bytes) {
    std::array<char, 2 * argon2_hash_size> text{};
    return sodium_bin2base64(text.data(), text.size(), reinterpret_cast<const unsigned char*>(bytes.data()),
                             bytes.size(), sodium_base64_VARIANT_ORIGINAL_NO_PADDING);
}

}  // namespace

std::string hash_password(std::string_view password, std::string_view salt) {
    static_assert(digest_size == crypto_pwhash_argon2id_SALTBYTES);
    const std::string salt_bytes = salt.empty() ? random_bytes(digest_size) : digest({salt});
    std::string hash(argon2_hash_size, '\0');
    const HashingTurn turn;
    if (crypto_pwhash(reinterpret_cast<unsigned char*>(hash.data()), hash.size(), std::string(password).c_str(),
                      password.size(), reinterpret_cast<const unsigned char*>(salt_bytes.data()), argon2_passes,
                      argon2_kibibytes * 1024, crypto_pwhash_ALG_ARGON2ID13) != 0) {
        throw std::bad_alloc();
    }
    return concat("$argon2id$v=19$m=", argon2_kibibytes, ",t=", argon2_passes, ",p=1$", unpadded_base64(salt_bytes),
                  "$", unpadded_base64(hash));
}

bool verify_password(std::string_view password, std::string_view hash) {
    if (hash.empty()) {
        hash_password(password);
        return false;
    }
    const HashingTurn turn;
    return crypto_pwhash_str_verify(std::string(hash).c_str(), std::string(password).c_str(), password.size()) == 0;
}

}  // namespace shortlink
