#include "core/account/team.hpp"

#include "core/text/enum_names.hpp"

namespace shortlink {
namespace {

constexpr EnumNames<Role, 3> role_names{{"viewer", "editor", "manager"}};

}  // namespace

std::string_view name_of(Role role) { return role_names.of(role); }

std::optional<Role> parse_role(std::string_view name) { return role_names.parse(name); }

}  // namespace shortlink
