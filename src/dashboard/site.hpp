// The dashboard's files, which are embedded in the module, by the paths that a browser asks for. Any thread.
#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace shortlink {

struct SiteFile {
    std::string_view content_type;
    std::string_view cache_control;
    std::string body;
};

// What the page tells its script.
struct SiteSettings {
    std::string_view api_prefix;
    bool has_single_sign_on = false;
    std::string next{};  // Where the user goes after signing in, if not into the dashboard.
};

// The dashboard under that prefix, which signs a visitor in and then sends them back to the URI that they had sent.
std::string sign_in_url(std::string_view prefix, std::string_view sent_uri);
// That URI, from the dashboard's query. Empty unless it is a path of this very site.
std::string way_back(std::string_view query);

// `path` follows the dashboard's prefix, and is empty for the page itself.
std::optional<SiteFile> find_site_file(std::string_view path, const SiteSettings& settings);

// With Trusted Types and no policy for them, the browser refuses to make markup from any string.
inline constexpr std::string_view site_policy =
    "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self' blob:; connect-src 'self'; "
    "base-uri 'none'; form-action 'none'; frame-ancestors 'none'; require-trusted-types-for 'script'; "
    "trusted-types 'none'";

}  // namespace shortlink
