// A user whom nginx names with shortlink_user, and what its provider says of them. Plain data, so any thread.
#pragma once

#include <string>
#include <string_view>

#include "core/account/team.hpp"

namespace shortlink {

struct VouchedUser {
    std::string name{};  // As it was sent. Empty for nobody.
    bool admin = false;
    Roles teams{};  // These need not exist.
};

// From a list of `NAME` or `NAME:ROLE`, parted by commas.
Roles read_groups(std::string_view list);
// From the directive's three values.
VouchedUser read_vouched_user(std::string_view name, std::string_view admin, std::string_view teams);

// Providers vary the case of an e-mail address, so that is put into lower case. Any other name stays as it is.
std::string plain_spelling(std::string_view name);
bool is_same_person(std::string_view a, std::string_view b);

// Only the admin keys stand for that user, whatever a provider calls its own.
bool claims_admin_name(std::string_view name);

}  // namespace shortlink
