#include "service/access/password_rule.hpp"

#include "core/base/password.hpp"
#include "core/text/text.hpp"
#include "core/text/utf8.hpp"

namespace shortlink {

Refusal check_new_password(std::string_view password) {
    constexpr std::size_t fewest_characters = 8;
    if (password.size() > longest_password || count_characters(password) < fewest_characters) {
        return field_problem("password", concat("must have at least ", fewest_characters, " characters, and at most ",
                                                longest_password, " bytes"))
            .because("password_length", {{"least", fewest_characters}, {"most", longest_password}});
    }
    return {};
}

}  // namespace shortlink
