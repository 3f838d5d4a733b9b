// Random values and digests, from libsodium. Any thread.
#pragma once

#include <cstdint>
#include <initializer_list>
#include <optional>
#include <string>
#include <string_view>

namespace shortlink {

inline constexpr std::string_view base62_alphabet = "0123456789abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ";

// Call once before the other functions.
void start_crypto();

std::uint64_t random_number();
std::string random_bytes(std::size_t size);
std::string random_text(std::size_t length, std::string_view alphabet = base62_alphabet);

inline constexpr std::size_t digest_size = 16;

// BLAKE2b over the parts and their lengths. Digests are stored, so this function must never change.
std::string digest(std::initializer_list<std::string_view> parts);

// Takes the same time wherever the two differ.
bool secrets_equal(std::string_view a, std::string_view b);

// With a key of 32 bytes. Nothing comes back from bytes that were changed, or under another key.
std::string encrypt(std::string_view bytes, std::string_view key);
std::optional<std::string> decrypt(std::string_view encrypted, std::string_view key);

}  // namespace shortlink
