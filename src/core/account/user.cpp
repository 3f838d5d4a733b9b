#include "core/account/user.hpp"

#include <algorithm>

#include "core/text/text.hpp"

namespace shortlink {
namespace {

constexpr std::size_t longest_user_name = 128;

}  // namespace

Refusal check_user_name(std::string_view name) {
    const auto fits = [](char c) { return is_alphanumeric(c) || contains("._-@+'", {&c, 1}); };
    if (name.empty() || name.size() > longest_user_name || !is_alphanumeric(name.front()) ||
        !std::all_of(name.begin(), name.end(), fits)) {
        return field_problem("name", concat("must be 1 to ", longest_user_name,
                                            " ASCII letters, digits or ._-@+', and start with a letter or a digit"))
            .because("invalid_name", {{"limit", longest_user_name}});
    }
    return {};
}

}  // namespace shortlink
