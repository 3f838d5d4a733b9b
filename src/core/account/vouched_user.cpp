#include "core/account/vouched_user.hpp"

#include <algorithm>
#include <array>

#include "core/account/user.hpp"
#include "core/text/text.hpp"
#include "core/text/utf8.hpp"

namespace shortlink {
namespace {

// nginx knows the first two, and a provider's claim may be one of the others.
bool says_yes(std::string_view value) {
    constexpr std::array<std::string_view, 6> noes{"", "0", "false", "no", "off", "null"};
    return std::ranges::find(noes, ascii_lower(trim(value))) == noes.end();
}

// What cannot be a team's name is one of the provider's other groups.
void add_group(Roles& teams, std::string_view group) {
    const std::size_t colon = group.find(':');
    const std::string_view name = group.substr(0, colon);
    const std::optional<Role> role =
        colon == std::string_view::npos ? Role::editor : parse_role(group.substr(colon + 1));
    if (role && !check_user_name(name)) {
        Role& held = teams.emplace(name, *role).first->second;
        held = std::max(held, *role);
    }
}

}  // namespace

Roles read_groups(std::string_view list) {
    Roles teams;
    for (const std::string_view group : split(list, ',')) {
        add_group(teams, trim(group));
    }
    return teams;
}

VouchedUser read_vouched_user(std::string_view name, std::string_view admin, std::string_view teams) {
    return {std::string(trim(name)), says_yes(admin), read_groups(teams)};
}

std::string plain_spelling(std::string_view name) {
    return contains(name, "@") ? ascii_lower(name) : std::string(name);
}

bool is_same_person(std::string_view a, std::string_view b) {
    return contains(a, "@") ? equals_ignoring_case(a, b) : a == b;
}

bool claims_admin_name(std::string_view name) { return equals_ignoring_case(name, admin_name); }

}  // namespace shortlink
