#include "clicks/header_values.hpp"

#include <arpa/inet.h>

#include <algorithm>
#include <array>

#include "core/routing.hpp"
#include "core/text.hpp"

namespace shortlink {

std::string clean_text(std::string_view bytes) {
    if (std::all_of(bytes.begin(), bytes.end(), [](char c) { return is_ascii(c) && !is_control(c); })) {
        return std::string(bytes);
    }
    std::string clean;
    while (!bytes.empty()) {
        const std::string_view before = bytes;
        const std::int32_t point = take_code_point(bytes);
        const bool unfit = point < 0x20 || (point >= 0x7f && point < 0xa0);
        clean += unfit ? "\xEF\xBF\xBD" : before.substr(0, before.size() - bytes.size());
    }
    return clean;
}

std::string_view referrer_authority(std::string_view referrer) {
    const auto before_path = [](std::string_view text) {
        const auto* end =
            std::find_if(text.begin(), text.end(), [](char c) { return c == '/' || c == '?' || c == '#'; });
        return std::string_view(text.begin(), end);
    };
    const std::string_view first = before_path(referrer);
    const std::string_view rest = referrer.substr(first.size());
    return rest.starts_with("//") && (first.empty() || first.ends_with(':')) ? before_path(rest.substr(2)) : first;
}

std::string host_of_authority(std::string_view authority) {
    std::string_view host = authority.substr(authority.rfind('@') + 1);
    if (const std::size_t colon = host.rfind(':');
        colon != std::string_view::npos && std::all_of(host.begin() + colon + 1, host.end(), is_digit)) {
        host = host.substr(0, colon);
    }
    return clean_text(ascii_lower(host));
}

std::string favourite_language(std::string_view accept_language) {
    const std::string_view tag = preferred_language(accept_language);
    const std::string_view primary = tag.substr(0, tag.find_first_of("-_"));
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
