#include "core/net/query_secrets.hpp"

#include <algorithm>
#include <array>
#include <charconv>

#include "core/text/escapes.hpp"
#include "core/text/text.hpp"

namespace shortlink {
namespace {

constexpr std::array<std::string_view, 3> secret_names{"signature", "password", "apikey"};
constexpr std::size_t longest_index = 256;

// A value ends at the next parameter, or where a request line or a part of a line of nginx's error log ends. A space
// alone does not end it, since a client may fail to escape one in a password.
constexpr std::array<std::string_view, 7> value_ends{"&", " HTTP/", "\" ", "\", ", "\"\n", ", client: ", "\n"};

// Takes one character, or the escape that stands for it, off `text`, which must not be empty.
char take_unescaped(std::string_view& text) {
    unsigned char byte = 0;
    const bool is_escape = text.size() >= 3 && text[0] == '%' &&
                           std::from_chars(text.data() + 1, text.data() + 3, byte, 16).ptr == text.data() + 3;
    const char taken = is_escape ? static_cast<char>(byte) : text[0];
    text.remove_prefix(is_escape ? 3 : 1);
    return taken;
}

// The text after `name` and its index, if it starts with them and goes on with an equals sign.
std::optional<std::string_view> after_name(std::string_view text, std::string_view name) {
    for (const char letter : name) {
        if (text.empty() || to_lower(take_unescaped(text)) != letter) {
            return std::nullopt;
        }
    }
    // Shlink takes `apiKey[0]` for `apiKey`.
    if (text.starts_with('[') || equals_ignoring_case(text.substr(0, 3), "%5b")) {
        const std::string_view index = text.substr(0, longest_index);
        text.remove_prefix(std::min(index.find_first_of("=&"), index.size()));
    }
    return text.starts_with('=') || equals_ignoring_case(text.substr(0, 3), "%3d") ? std::optional(text) : std::nullopt;
}

std::size_t value_length(std::string_view text, bool is_in_escaped_url) {
    for (std::size_t length = 0; length < text.size(); ++length) {
        const auto ends_here = [rest = text.substr(length)](std::string_view end) { return rest.starts_with(end); };
        if (std::any_of(value_ends.begin(), value_ends.end(), ends_here) || (is_in_escaped_url && ends_here("%26"))) {
            return length;
        }
    }
    return text.size();
}

// The value of the parameter with which `text` starts, if that is a secret.
std::optional<std::string_view> leading_secret(std::string_view text) {
    for (const std::string_view name : secret_names) {
        if (std::optional<std::string_view> rest = after_name(text, name)) {
            const bool is_in_escaped_url = !rest->starts_with('=');
            take_unescaped(*rest);
            return rest->substr(0, value_length(*rest, is_in_escaped_url));
        }
    }
    return std::nullopt;
}

bool may_precede_name(char c) { return c == '?' || c == '&' || c == ';' || c == '"' || c == ' '; }

// Whether the last two letters of `text` are those of a secret's name, or may stand for them.
bool may_end_with_name(std::string_view text) {
    const auto from_end = [&](std::size_t back) {
        return back <= text.size() ? to_lower(text[text.size() - back]) : ' ';
    };
    return from_end(1) == ']' || from_end(3) == '%' || from_end(4) == '%' ||
           std::any_of(secret_names.begin(), secret_names.end(), [&](std::string_view name) {
               return from_end(1) == name.back() && from_end(2) == name[name.size() - 2];
           });
}

}  // namespace

[[gnu::hot]] bool may_hold_secret(std::string_view text) {
    for (const char sign : {'=', '%'}) {
        for (std::size_t at = text.find(sign); at != std::string_view::npos; at = text.find(sign, at + 1)) {
            const bool is_equals_sign = sign == '=' || equals_ignoring_case(text.substr(at, 3), "%3d");
            if (is_equals_sign && may_end_with_name(text.substr(0, at))) {
                return true;
            }
        }
    }
    return false;
}

std::vector<std::string_view> find_query_secrets(std::string_view text) {
    std::vector<std::string_view> secrets;
    if (!may_hold_secret(text)) {
        return secrets;
    }
    for (bool at_name = true; !text.empty();) {
        if (const std::optional<std::string_view> secret = at_name ? leading_secret(text) : std::nullopt;
            secret && !secret->empty()) {
            secrets.push_back(*secret);
            text.remove_prefix(static_cast<std::size_t>(secret->data() - text.data()) + secret->size());
            at_name = false;
        } else {
            at_name = may_precede_name(take_unescaped(text));
        }
    }
    return secrets;
}

std::optional<std::string> mask_query_secrets(std::string_view text) {
    const std::vector<std::string_view> secrets = find_query_secrets(text);
    if (secrets.empty()) {
        return std::nullopt;
    }
    std::string masked;
    std::size_t copied = 0;
    for (const std::string_view secret : secrets) {
        const auto start = static_cast<std::size_t>(secret.data() - text.data());
        masked.append(text.substr(copied, start - copied)).append(secret_mask);
        copied = start + secret.size();
    }
    return masked.append(text.substr(copied));
}

bool names_a_secret(std::string_view text) {
    const std::string plain = ascii_lower(percent_decode(text));
    return std::any_of(secret_names.begin(), secret_names.end(),
                       [&](std::string_view name) { return contains(plain, name); });
}

}  // namespace shortlink
