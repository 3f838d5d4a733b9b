// Users, their keys and quotas, and blocks. Plain data, so any thread.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "core/problem.hpp"
#include "core/time.hpp"

namespace shortlink {

// The user of shortlink_admin_key_file, who always exists.
inline constexpr std::string_view admin_name = "admin";

struct User {
    std::string name;
    std::string password_hash{};  // Empty for a user who only has keys.
    bool admin = false;
    bool blocked = false;
    bool deleted = false;  // Links name their owner and viewers, so a name is never given out again.
    Time created_at{};
};

Refusal check_user_name(std::string_view name);

// The numbers are stored.
enum class QuotaPeriod { minute = 0, hour = 1, day = 2, month = 3 };

std::string_view name_of(QuotaPeriod period);
std::optional<QuotaPeriod> parse_period(std::string_view name);
// Periods follow the calendar, in UTC.
Time end_of(QuotaPeriod period, Time within);

struct Quota {
    std::optional<std::int64_t> creates{};
    std::optional<std::int64_t> redirects{};
    QuotaPeriod period = QuotaPeriod::month;

    bool is_set() const { return creates || redirects; }
};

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
    std::string admin_proof{};    // Of a login made with the admin key, which ends when that key is replaced.
};

// Stored, so it must never change.
std::string key_digest(std::string_view key);

// Whether a key from another shortener is long enough, and fits into a header. The refusal never repeats it.
Refusal check_imported_key(std::string_view key);

struct Block {
    // The numbers are stored. A reader skips a kind that it does not know.
    enum class Kind {
        address = 0,
        domain = 1,
        user = 2,
        deleted_user = 3,  // Can no longer be a viewer, even by shortlink_viewer.
    };

    Kind kind;
    std::string value;  // In canonical form.
    std::string reason{};
    Time created_at{};
    bool lifted = false;

    // Follows from the kind and the value, and is exact as a number in JavaScript. Stored.
    std::int64_t id() const;
};

Result<Block> address_block(std::string_view range);
Result<Block> domain_block(std::string_view domain);

}  // namespace shortlink
