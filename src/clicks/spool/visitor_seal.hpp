// Keeps visitors' hashes and protected destinations in the spool from anyone who does not have the store's secret.
//
// An address has so few bits that its plain hash gives it away. So a worker encrypts the hashes with a random key, and
// seals that key to the store's public one. Nothing on the node's disk opens the seal, and an edge needs no secret.
#pragma once

#include <array>
#include <cstdint>
#include <mutex>
#include <optional>
#include <string>
#include <string_view>

namespace shortlink {

using PadKey = std::array<unsigned char, 32>;
using SealedPadKey = std::array<char, 80>;

// A ChaCha20 stream, of which each hash takes eight bytes. One thread at a time.
class VisitorPad {
public:
    VisitorPad(const PadKey& key, std::uint64_t nonce) : key_(key), nonce_(nonce) {}

    // Encrypts the next hash, or decrypts it.
    std::uint64_t apply(std::uint64_t hash) {
        if (used_ % pads_.size() == 0) {
            refill();
        }
        return hash ^ pads_[used_++ % pads_.size()];
    }

    // The same for a text, which takes as much of the stream as the hashes that would hold it.
    std::string apply(std::string_view text);

    std::uint64_t nonce() const { return nonce_; }

private:
    void refill();

    PadKey key_;
    std::uint64_t nonce_;
    std::uint64_t used_ = 0;
    std::array<std::uint64_t, 64> pads_{};
};

// A worker's key. Any thread.
class VisitorSeal {
public:
    VisitorSeal();

    // False for bytes that are no public key.
    bool address_to(std::string_view public_key);

    VisitorPad new_pad() const;
    // Zeros until it has been addressed.
    SealedPadKey sealed_key() const;

private:
    PadKey key_{};
    mutable std::mutex mutex_;
    SealedPadKey sealed_{};
};

// The store's side. Any thread.
class SealOpener {
public:
    explicit SealOpener(std::uint64_t secret);

    std::string public_key() const { return {public_key_.begin(), public_key_.end()}; }
    // Nothing if the key was sealed to another store, or to none.
    std::optional<PadKey> open(std::string_view sealed_key) const;

private:
    std::array<unsigned char, 32> public_key_{};
    std::array<unsigned char, 32> private_key_{};
};

}  // namespace shortlink
