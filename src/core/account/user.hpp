// A user of the service, or a team. Plain data, so any thread.
#pragma once

#include <string>
#include <string_view>

#include "core/base/problem.hpp"
#include "core/base/time.hpp"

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
    bool is_team = false;  // A team shares the names of users, and owns links as they do, but cannot sign in.
};

Refusal check_user_name(std::string_view name);

}  // namespace shortlink
