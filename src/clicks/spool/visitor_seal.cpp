#include "clicks/spool/visitor_seal.hpp"

#include <endian.h>
#include <sodium.h>

#include "core/base/crypto.hpp"
#include "core/text/text.hpp"

namespace shortlink {
namespace {

static_assert(sizeof(PadKey) == crypto_stream_chacha20_KEYBYTES);
static_assert(sizeof(SealedPadKey) == sizeof(PadKey) + crypto_box_SEALBYTES);

const unsigned char* unsigned_bytes(const void* bytes) { return static_cast<const unsigned char*>(bytes); }

}  // namespace

void VisitorPad::refill() {
    constexpr std::uint64_t pads_in_block = 8;
    const std::uint64_t nonce = htole64(nonce_);
    auto* const bytes = reinterpret_cast<unsigned char*>(pads_.data());
    pads_ = {};
    crypto_stream_chacha20_xor_ic(bytes, bytes, sizeof pads_, unsigned_bytes(&nonce), used_ / pads_in_block,
                                  key_.data());
    for (std::uint64_t& pad : pads_) {
        pad = le64toh(pad);
    }
}

std::string VisitorPad::apply(std::string_view text) {
    std::string result(text);
    std::uint64_t pad = 0;
    for (std::size_t i = 0; i < result.size(); ++i) {
        pad = i % sizeof pad == 0 ? apply(std::uint64_t{0}) : pad >> 8U;
        result[i] = static_cast<char>(static_cast<unsigned char>(result[i]) ^ pad);
    }
    return result;
}

VisitorSeal::VisitorSeal() { randombytes_buf(key_.data(), key_.size()); }

bool VisitorSeal::address_to(std::string_view public_key) {
    SealedPadKey sealed{};
    if (public_key.size() != crypto_box_PUBLICKEYBYTES ||
        crypto_box_seal(reinterpret_cast<unsigned char*>(sealed.data()), key_.data(), key_.size(),
                        unsigned_bytes(public_key.data())) != 0) {
        return false;
    }
    const std::lock_guard lock(mutex_);
    sealed_ = sealed;
    return true;
}

VisitorPad VisitorSeal::new_pad() const { return {key_, random_number()}; }

SealedPadKey VisitorSeal::sealed_key() const {
    const std::lock_guard lock(mutex_);
    return sealed_;
}

SealOpener::SealOpener(std::uint64_t secret) {
    const std::string seed = digest({"seal 1", concat(secret)}) + digest({"seal 2", concat(secret)});
    crypto_box_seed_keypair(public_key_.data(), private_key_.data(), unsigned_bytes(seed.data()));
}

std::optional<PadKey> SealOpener::open(std::string_view sealed_key) const {
    PadKey key{};
    const bool opens = sealed_key.size() == sizeof(SealedPadKey) &&
                       crypto_box_seal_open(key.data(), unsigned_bytes(sealed_key.data()), sealed_key.size(),
                                            public_key_.data(), private_key_.data()) == 0;
    return opens ? std::optional(key) : std::nullopt;
}

}  // namespace shortlink
