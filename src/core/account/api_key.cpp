#include "core/account/api_key.hpp"

#include <algorithm>

#include "core/base/crypto.hpp"
#include "core/text/enum_names.hpp"
#include "core/text/text.hpp"

namespace shortlink {
namespace {

constexpr std::size_t key_characters = 40;
constexpr std::size_t shortest_imported_key = 10;  // As YOURLS's tokens.
constexpr std::size_t longest_imported_key = 255;

constexpr EnumNames<KeyScope, 4> key_scope_names{{"all", "links", "read", "create"}};

}  // namespace

std::string_view name_of(KeyScope scope) { return key_scope_names.of(scope); }

std::optional<KeyScope> parse_key_scope(std::string_view name) { return key_scope_names.parse(name); }

// The prefix lets scanners for leaked secrets know it.
std::string new_api_key() { return "slk_" + random_text(key_characters); }

std::string key_digest(std::string_view key) { return digest({"key", key}); }

Refusal check_imported_key(std::string_view key) {
    const auto fits = [](char c) { return is_ascii(c) && !is_control(c) && c != ' '; };
    if (key.size() < shortest_imported_key || key.size() > longest_imported_key ||
        !std::all_of(key.begin(), key.end(), fits)) {
        return field_problem("key", concat("must be ", shortest_imported_key, " to ", longest_imported_key,
                                           " printable ASCII characters, without spaces"))
            .because("invalid_key", {{"least", shortest_imported_key}, {"most", longest_imported_key}});
    }
    return {};
}

}  // namespace shortlink
