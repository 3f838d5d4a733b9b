#include "core/link/url.hpp"

#include <algorithm>
#include <array>

#include "core/code/path_code.hpp"
#include "core/net/host.hpp"
#include "core/text/escapes.hpp"
#include "core/text/text.hpp"
#include "core/text/utf8.hpp"

namespace shortlink {
namespace {

Problem invalid_url(std::string detail) { return {Error::invalid_url, std::move(detail)}; }

// The schemes whose host a browser parses.
bool is_web_scheme(std::string_view scheme) {
    return scheme == "http" || scheme == "https" || scheme == "ftp" || scheme == "ws" || scheme == "wss";
}

bool is_allowed(std::string_view scheme, const Policy& policy) {
    return std::find(policy.schemes.begin(), policy.schemes.end(), scheme) != policy.schemes.end();
}

void append_escaped(std::string& out, std::string_view text) {
    for (const char c : text) {
        if (c == ' ' || !is_ascii(c)) {
            append_percent_escape(out, c);
        } else {
            out += c;
        }
    }
}

// As in `example.com/p` and `example.com:8080`, but not in `me@example.com` or `com.example.app:open`.
bool starts_with_dotted_host(std::string_view text) {
    const std::string_view authority = text.substr(0, text.find_first_of("/?#"));
    const std::string_view host = authority.substr(0, authority.find(':'));
    const std::size_t dot = host.find('.');
    return dot != std::string_view::npos && dot > 0 && dot + 1 < host.size() && !contains(host, "@") &&
           (host.size() == authority.size() || parse_integer(authority.substr(host.size() + 1)));
}

// The text with a lower-case scheme in front.
Result<std::string> with_scheme(std::string_view text, const Policy& policy) {
    const std::size_t colon = text.find(':');
    const std::string scheme = colon == std::string_view::npos ? "" : ascii_lower(text.substr(0, colon));
    if (is_allowed(scheme, policy)) {
        return concat(scheme, text.substr(colon));
    }
    if (starts_with_dotted_host(text) && is_allowed("https", policy)) {
        return concat("https://", text);
    }
    if (is_scheme(scheme)) {
        return invalid_url(
                   concat("the scheme ", quote(scheme), " is not allowed; allowed are ", join(policy.schemes, ", ")))
            .because("scheme_not_allowed", {{"scheme", scheme}, {"allowed", join(policy.schemes, ", ")}});
    }
    return invalid_url(concat(quote(text), " is not a URL such as https://example.com/page, or a path such as /page"))
        .because("not_a_url");
}

Result<std::string> check_web_url(std::string_view url) {
    const std::optional<UrlParts> parts = split_url(url);
    if (!parts) {
        return invalid_url("the scheme must be followed by :// and a host").because("not_a_url");
    }
    if (contains(parts->user, "\\") || std::count(parts->user.begin(), parts->user.end(), '@') > 1) {
        return invalid_url("programs disagree on the host when a backslash or a second @ comes before it")
            .because("not_a_url");
    }
    Result<std::string> host = check_host(parts->host);
    if (!host.ok()) {
        return host;
    }
    if (parts->port.size() > 1 &&
        (!is_digit(parts->port[1]) || parse_integer(parts->port.substr(1)).value_or(65536) > 65535)) {
        return invalid_url(concat("the port ", quote(parts->port.substr(1)), " is not a number up to 65535"))
            .because("invalid_port");
    }
    std::string out = concat(parts->scheme, "://");
    append_escaped(out, parts->user);
    out += concat(*host, parts->port);
    append_escaped(out, parts->rest);
    return out;
}

Result<std::string> check_app_url(std::string_view url) {
    if (url.find(':') + 1 == url.size()) {
        return invalid_url("nothing follows the scheme").because("not_a_url");
    }
    std::string out;
    append_escaped(out, url);
    return out;
}

// Host and port, with http's and https's own ports left out: a site usually forwards one to the other.
std::string site_of(const UrlParts& parts) {
    const std::int64_t port = parts.port.empty() ? 80 : parse_integer(parts.port.substr(1)).value_or(80);
    return concat(ascii_lower(parts.host.substr(0, parts.host.find_last_not_of('.') + 1)), ":",
                  port == 443 ? 80 : port);
}

// Browsers read `//host` and `/\host` as another site.
Result<std::string> check_own_path(std::string_view path) {
    if (path.starts_with("//") || path.starts_with("/\\")) {
        return invalid_url(concat(quote(path), " is neither a path such as /page nor a URL with its scheme"))
            .because("not_a_url");
    }
    std::string out;
    append_escaped(out, path);
    return out;
}

Result<std::string> check_full_url(std::string_view text, const Policy& policy) {
    Result<std::string> url = with_scheme(text, policy);
    if (!url.ok()) {
        return url;
    }
    return is_web_scheme(std::string_view(*url).substr(0, url->find(':'))) ? check_web_url(*url) : check_app_url(*url);
}

// A bare path is all `rest`.
std::optional<UrlParts> split_address(std::string_view url) {
    return url.starts_with('/') ? UrlParts{{}, {}, {}, {}, url} : split_url(url);
}

}  // namespace

std::optional<UrlParts> split_url(std::string_view url) {
    const std::size_t colon = url.find(':');
    if (colon == std::string_view::npos || !url.substr(colon).starts_with("://")) {
        return std::nullopt;
    }
    UrlParts parts;
    parts.scheme = url.substr(0, colon);
    url.remove_prefix(colon + 3);
    const auto* end = std::find_if(url.begin(), url.end(), [](char c) { return c == '/' || c == '?' || c == '#'; });
    std::string_view authority(url.begin(), end);
    parts.rest = url.substr(authority.size());
    parts.user = authority.substr(0, authority.rfind('@') + 1);
    authority.remove_prefix(parts.user.size());
    parts.host = authority.substr(0, authority.find(':', authority.starts_with('[') ? authority.find(']') : 0));
    parts.port = authority.substr(parts.host.size());
    return parts;
}

bool is_scheme(std::string_view text) {
    return !text.empty() && is_letter(text.front()) && std::all_of(text.begin(), text.end(), [](char c) {
        return is_alphanumeric(c) || c == '+' || c == '-' || c == '.';
    });
}

bool is_forbidden_scheme(std::string_view lower_case_scheme) {
    static constexpr std::array<std::string_view, 6> forbidden{"javascript", "vbscript", "livescript",
                                                               "jscript",    "data",     "blob"};
    return std::find(forbidden.begin(), forbidden.end(), lower_case_scheme) != forbidden.end();
}

Result<std::string> check_url(std::string_view text, const Policy& policy) {
    const auto too_long = [&](std::size_t size) {
        return invalid_url(concat("the URL takes ", size, " characters; the limit is ", policy.url_max_length))
            .because("too_long", {{"limit", policy.url_max_length}});
    };
    text = trim(text);
    if (text.empty()) {
        return invalid_url("the URL is empty").because("required");
    }
    if (text.size() > policy.url_max_length) {
        return too_long(text.size());
    }
    if (has_control(text)) {
        return invalid_url("the URL holds a control character, such as a line break or a tab").because("not_text");
    }
    Result<std::string> url = text.starts_with('/') ? check_own_path(text) : check_full_url(text, policy);
    if (url.ok() && url->size() > policy.url_max_length) {
        return too_long(url->size());
    }
    return url;
}

std::string as_base_url(std::string_view prefix) {
    return concat(prefix, prefix.ends_with('/') || prefix.ends_with('=') || prefix.ends_with('?') ? "" : "/");
}

std::optional<ServedAddress> address_under(std::string_view url, std::string_view base_url) {
    const std::optional<UrlParts> parts = split_address(url);
    const std::optional<UrlParts> base = split_address(base_url);
    if (!parts || !base) {
        return std::nullopt;
    }
    const bool is_web = parts->scheme.starts_with("http") && !base->host.empty();
    if (!url.starts_with('/') && !(is_web && site_of(*parts) == site_of(*base))) {
        return std::nullopt;
    }
    const std::string_view sent = parts->rest.substr(0, parts->rest.find('#'));
    if (contains(base->rest, "?")) {
        const std::string_view code = sent.substr(std::min(base->rest.size(), sent.size()));
        return sent.starts_with(base->rest)
                   ? std::optional(ServedAddress{percent_decode(code.substr(0, code.find('&'))), {}})
                   : std::nullopt;
    }
    const std::size_t mark = std::min(sent.find('?'), sent.size());
    std::string path(sent.substr(0, mark));
    std::ranges::replace(path, '\\', '/');
    path = served_path(path);
    const std::string prefix = served_path(base->rest);
    if (!path.starts_with(prefix)) {
        return std::nullopt;
    }
    return ServedAddress{path.substr(prefix.size()), std::string(sent.substr(std::min(mark + 1, sent.size())))};
}

}  // namespace shortlink
