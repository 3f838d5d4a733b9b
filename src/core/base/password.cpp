#include "core/base/password.hpp"

#include <argon2.h>
#include <sodium.h>

#include <array>
#include <chrono>
#include <new>
#include <optional>
#include <semaphore>
#include <span>

#include "core/base/crypto.hpp"
#include "core/text/text.hpp"

namespace shortlink {
namespace {

// Each hash records its own costs, so these can rise without harm to the stored ones.
constexpr std::uint32_t argon2_kibibytes = 19456;
constexpr std::uint32_t argon2_passes = 2;
constexpr std::size_t argon2_hash_size = 32;
constexpr int most_hashes_at_once = 2;

class HashingTurn {
public:
    HashingTurn() {
        // GCC 12's acquire() can miss a release and sleep on, so a waiting thread looks again now and then.
        while (!free_turns().try_acquire_for(std::chrono::milliseconds(100))) {
        }
    }
    HashingTurn(const HashingTurn&) = delete;
    HashingTurn& operator=(const HashingTurn&) = delete;
    ~HashingTurn() { free_turns().release(); }

private:
    static std::counting_semaphore<most_hashes_at_once>& free_turns() {
        static std::counting_semaphore<most_hashes_at_once> turns(most_hashes_at_once);
        return turns;
    }
};

struct SaltedHash {
    std::array<unsigned char, crypto_pwhash_SALTBYTES> salt{};
    std::array<unsigned char, argon2_hash_size> hash{};
};

bool decode_exactly(std::string_view base64, std::span<unsigned char> bytes) {
    std::size_t size = 0;
    return sodium_base642bin(bytes.data(), bytes.size(), base64.data(), base64.size(), nullptr, &size, nullptr,
                             sodium_base64_VARIANT_ORIGINAL_NO_PADDING) == 0 &&
           size == bytes.size();
}

// Empty unless it has the costs and sizes that hash_password() gives it.
std::optional<SaltedHash> read_own_hash(std::string_view text) {
    const std::string start = concat("$argon2id$v=19$m=", argon2_kibibytes, ",t=", argon2_passes, ",p=1$");
    const std::vector<std::string_view> parts = split(text.substr(text.starts_with(start) ? start.size() : 0), '$');
    SaltedHash read;
    const bool is_own = text.starts_with(start) && parts.size() == 2 && decode_exactly(parts[0], read.salt) &&
                        decode_exactly(parts[1], read.hash);
    return is_own ? std::optional(read) : std::nullopt;
}

}  // namespace

// libsodium cannot write a hash's string for a given salt, so libargon2 makes the hashes.
std::string hash_password(std::string_view password, std::string_view salt) {
    const std::string salt_bytes = salt.empty() ? random_bytes(digest_size) : digest({salt});
    std::array<char, crypto_pwhash_STRBYTES> hash{};
    const HashingTurn turn;
    if (argon2id_hash_encoded(argon2_passes, argon2_kibibytes, 1, password.data(), password.size(), salt_bytes.data(),
                              salt_bytes.size(), argon2_hash_size, hash.data(), hash.size()) != ARGON2_OK) {
        throw std::bad_alloc();
    }
    return hash.data();
}

// libsodium works out the usual hash, since it uses the processor's widest vectors and is faster. Its own check is of
// no use, since it reports a lack of memory as a wrong password.
bool verify_password(std::string_view password, std::string_view hash) {
    const std::string text(password);
    // Without a hash, the work is the same, so that the time does not tell whether there is one.
    const std::optional<SaltedHash> own = hash.empty() ? SaltedHash() : read_own_hash(hash);
    const HashingTurn turn;
    if (!own) {
        const int status = argon2_verify(std::string(hash).c_str(), text.data(), text.size(),
                                         hash.starts_with("$argon2i$") ? Argon2_i : Argon2_id);
        if (status == ARGON2_MEMORY_ALLOCATION_ERROR || status == ARGON2_THREAD_FAIL) {
            throw std::bad_alloc();
        }
        return status == ARGON2_OK;
    }
    std::array<unsigned char, argon2_hash_size> made{};
    if (crypto_pwhash(made.data(), made.size(), text.c_str(), text.size(), own->salt.data(), argon2_passes,
                      argon2_kibibytes * 1024UL, crypto_pwhash_ALG_ARGON2ID13) != 0) {
        throw std::bad_alloc();
    }
    return !hash.empty() && sodium_memcmp(made.data(), own->hash.data(), made.size()) == 0;
}

}  // namespace shortlink
