#include "core/net/host.hpp"

#include <arpa/inet.h>
#include <idn2.h>

#include <algorithm>
#include <memory>

#include "core/text/escapes.hpp"
#include "core/text/text.hpp"

namespace shortlink {
namespace {

using IdnText = std::unique_ptr<char, decltype(&idn2_free)>;

Problem invalid_host(std::string_view host, std::string_view complaint) {
    return Problem{Error::invalid_url, concat("the host ", quote(host), " ", complaint)}.because("invalid_host",
                                                                                                 {{"host", host}});
}

bool is_ip_address(int family, std::string_view text) {
    in6_addr parsed{};
    return inet_pton(family, std::string(text).c_str(), &parsed) == 1;
}

// The four characters that IDNA2003 and today's browsers map differently.
bool has_deviation(std::string_view host) {
    return contains(host, "ß") || contains(host, "ς") || contains(host, "\u200c") || contains(host, "\u200d");
}

Result<std::string> to_punycode(std::string_view host) {
    const std::string input(host);
    char* output = nullptr;
    int status = idn2_to_ascii_8z(input.c_str(), &output, IDN2_NONTRANSITIONAL | IDN2_NFC_INPUT);
    // Browsers also open names with symbols and emoji, which only the older rules allow.
    if (status == IDN2_DISALLOWED && !has_deviation(host)) {
        status = idn2_to_ascii_8z(input.c_str(), &output, IDN2_TRANSITIONAL | IDN2_NFC_INPUT);
    }
    if (status != IDN2_OK) {
        return invalid_host(host, concat("is no international domain name: ", idn2_strerror(status)));
    }
    return std::string(IdnText(output, idn2_free).get());
}

bool is_valid_punycode(const std::string& label) {
    char* output = nullptr;
    if (idn2_to_unicode_8z8z(label.c_str(), &output, 0) != IDN2_OK) {
        return false;
    }
    const Result<std::string> again = to_punycode(IdnText(output, idn2_free).get());
    return again.ok() && *again == label;
}

// A browser reads a host whose last label is a number as an IPv4 address.
bool is_numeric_label(std::string_view label) {
    const bool hex = label.starts_with("0x");
    return label.find_first_not_of(hex ? "0123456789abcdef" : "0123456789", hex ? 2 : 0) == std::string_view::npos;
}

Refusal check_name(std::string_view host) {
    const std::string name = ascii_lower(host.substr(0, host.size() - (host.ends_with('.') ? 1 : 0)));
    if (name.size() > 253) {
        return invalid_host(host, "is longer than 253 characters");
    }
    const std::vector<std::string_view> labels = split(name, '.');
    for (const std::string_view label : labels) {
        if (label.empty() || label.size() > 63) {
            return invalid_host(host, "has a label that is empty or longer than 63 characters");
        }
        if (!std::all_of(label.begin(), label.end(),
                         [](char c) { return is_alphanumeric(c) || c == '-' || c == '_'; })) {
            return invalid_host(host, "holds a character other than letters, digits, -, _ and .");
        }
        if (label.starts_with("xn--") && !is_valid_punycode(std::string(label))) {
            return invalid_host(host, "is not valid punycode");
        }
    }
    if (is_numeric_label(labels.back()) && !is_ip_address(AF_INET, host)) {
        return invalid_host(host, "ends in a number, but is no IPv4 address of four decimal parts");
    }
    return {};
}

}  // namespace

Result<std::string> check_host(std::string_view host) {
    if (host.empty()) {
        return Problem{Error::invalid_url, "the URL has no host"}.because("not_a_url");
    }
    if (host.starts_with('[')) {
        if (!host.ends_with(']') || !is_ip_address(AF_INET6, host.substr(1, host.size() - 2))) {
            return invalid_host(host, "is no IPv6 address");
        }
        return std::string(host);
    }
    Result<std::string> ascii = std::all_of(host.begin(), host.end(), is_ascii) ? std::string(host) : to_punycode(host);
    if (!ascii.ok()) {
        return ascii;
    }
    if (Refusal refusal = check_name(*ascii)) {
        return *refusal;
    }
    return ascii;
}

std::string host_in_unicode(const std::string& host) {
    char* output = nullptr;
    const bool is_international = contains(host, "xn--") && idn2_to_unicode_8z8z(host.c_str(), &output, 0) == IDN2_OK;
    return is_international ? IdnText(output, idn2_free).get() : host;
}

}  // namespace shortlink
