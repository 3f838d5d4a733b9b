// An API key or a login, as it is stored. Plain data, so any thread.
#pragma once

#include <chrono>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "core/account/quota.hpp"
#include "core/base/problem.hpp"

namespace shortlink {

// The numbers are stored.
enum class KeyScope {
    all = 0,
    links = 1,  // No accounts.
    read = 2,
    create = 3,  // New links only.
};

std::string_view name_of(KeyScope scope);
std::optional<KeyScope> parse_key_scope(std::string_view name);

inline constexpr std::chrono::hours login_lifetime{12};

struct ApiKey {
    // The numbers are stored.
    enum class Kind {
        lasting = 0,
        login = 1,
        revoked = 2,  // Stays, since its links go on using its quota.
    };

    std::int64_t id = 0;
    Kind kind = Kind::lasting;
    std::string owner{};
    std::string label{};
    std::string digest{};  // A key_digest().
    Time created_at{};
    std::optional<Time> expires_at{};
    Quota quota{};
    std::string signing_token{};  // The key itself, if it has opted in to timed signatures.
    // Of a login that ends with the key that made it: that key's digest, or for an admin key an admin_proof().
    std::string made_with{};
    KeyScope scope = KeyScope::all;
};

std::string new_api_key();

// Stored, so it must never change.
std::string key_digest(std::string_view key);

// Whether a key from another shortener is long enough, and fits into a header. The refusal never repeats it.
Refusal check_imported_key(std::string_view key);

}  // namespace shortlink
