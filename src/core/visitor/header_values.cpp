#include "core/visitor/header_values.hpp"

#include <arpa/inet.h>

#include <algorithm>
#include <array>

#include "core/link/url.hpp"
#include "core/net/query_secrets.hpp"
#include "core/text/clean_text.hpp"
#include "core/text/text.hpp"
#include "core/text/utf8.hpp"
#include "core/visitor/accept_language.hpp"

namespace shortlink {
namespace {

std::string_view before_path(std::string_view text) {
    const auto* end = std::find_if(text.begin(), text.end(), [](char c) { return c == '/' || c == '?' || c == '#'; });
    return {text.begin(), end};
}

std::string_view referrer_authority(std::string_view referrer) {
    const std::string_view scheme = before_path(referrer);
    if (referrer.substr(scheme.size()).starts_with("//") && (scheme.empty() || scheme.ends_with(':'))) {
        referrer.remove_prefix(scheme.size() + 2);
    }
    const std::string_view authority = before_path(referrer);
    // A port that is no number is the start of a password in which a slash was not escaped.
    const std::size_t last = authority.rfind(':');
    const bool is_cut_short = last != std::string_view::npos &&
                              authority.find_first_of("]@", last) == std::string_view::npos &&
                              !std::ranges::all_of(authority.substr(last + 1), is_digit);
    const std::size_t at = is_cut_short ? referrer.find('@', authority.size()) : std::string_view::npos;
    return at == std::string_view::npos ? authority : referrer.substr(0, at + before_path(referrer.substr(at)).size());
}

}  // namespace

[[gnu::hot]] std::string_view referrer_host(std::string_view referrer) {
    // Nearly every referrer is `https://host/...`, with no user and no port.
    if (constexpr std::string_view scheme = "https://"; referrer.starts_with(scheme)) {
        const std::string_view rest = referrer.substr(scheme.size());
        const auto* end = std::find_if(rest.begin(), rest.end(),
                                       [](char c) { return c < 'a' && c != '.' && c != '-' && !is_digit(c); });
        if (end == rest.end() || *end == '/') {
            return {rest.begin(), end};
        }
    }
    const std::string_view authority = referrer_authority(referrer);
    return authority.substr(authority.rfind('@') + 1);
}

std::optional<std::string> mask_referrer_secrets(std::string_view referrer) {
    const std::string_view authority = referrer_authority(referrer);
    const std::size_t user_size = authority.rfind('@') + 1;
    if (user_size == 0) {
        return mask_query_secrets(referrer);
    }
    std::string without_user(referrer);
    without_user.erase(static_cast<std::size_t>(authority.data() - referrer.data()), user_size);
    return mask_query_secrets(without_user).value_or(without_user);
}

std::string host_of_authority(std::string_view authority) {
    // Nearly every referrer has neither a user nor a port, and an upload reads a great many of them.
    if (!contains(authority, "@") && !contains(authority, ":")) {
        return clean_text(ascii_lower(authority));
    }
    const std::string url = concat("http://", authority);
    const UrlParts parts = split_url(url).value_or(UrlParts());
    // What follows a colon is not always a port, as in `about:blank`.
    const bool has_port = parts.port.find_first_not_of("0123456789", 1) == std::string_view::npos;
    return clean_text(ascii_lower(has_port ? parts.host : authority.substr(parts.user.size())));
}

std::string favourite_language(std::string_view accept_language) {
    const std::string_view primary = primary_subtag(preferred_language(accept_language));
    const bool is_language =
        primary.size() >= 2 && primary.size() <= 3 && std::all_of(primary.begin(), primary.end(), is_letter);
    return is_language ? ascii_lower(primary) : "";
}

std::string country_name(std::string_view value) {
    std::string name = clean_text(trim(value));
    if (name.size() == 2 && is_letter(name[0]) && is_letter(name[1])) {
        for (char& letter : name) {
            letter = static_cast<char>(to_lower(letter) - ('a' - 'A'));
        }
    }
    return name;
}

std::string format_address_start(std::string_view bytes) {
    if (bytes.empty()) {
        return {};
    }
    std::array<char, 16> address{};
    bytes.copy(address.data(), address.size());
    std::array<char, INET6_ADDRSTRLEN> text{};
    return inet_ntop(bytes.size() <= 4 ? AF_INET : AF_INET6, address.data(), text.data(), text.size());
}

}  // namespace shortlink
