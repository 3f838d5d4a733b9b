// Argon2id password hashes. Any thread but the event loop.
// A call takes 19 MiB and tens of milliseconds, so a process runs two at once at most, and the others wait.
#pragma once

#include <cstddef>
#include <string>
#include <string_view>

namespace shortlink {

inline constexpr std::size_t longest_password = 1024;

// In the `$argon2id$...` format. The salt is random unless one is given, which may have any length.
std::string hash_password(std::string_view password, std::string_view salt = {});

// An empty hash matches no password, and takes as long to say so as a real one. Both throw std::bad_alloc.
bool verify_password(std::string_view password, std::string_view hash);

}  // namespace shortlink
