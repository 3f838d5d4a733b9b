// Destination URLs: which are accepted, and the few changes that make one fit a Location header. Any thread.
#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "core/base/problem.hpp"
#include "core/settings/policy.hpp"

namespace shortlink {

// The parts of `scheme://user@host:port/rest`, as views. All but the host may be empty.
struct UrlParts {
    std::string_view scheme;
    std::string_view user;  // With its "@".
    std::string_view host;
    std::string_view port;  // With its ":".
    std::string_view rest;  // Path, query and fragment.
};

// Empty for a URL without `://`, such as mailto:. Does not allocate.
std::optional<UrlParts> split_url(std::string_view url);

bool is_scheme(std::string_view text);

// Schemes that run or carry content in the visitor's browser. No policy can allow them.
bool is_forbidden_scheme(std::string_view lower_case_scheme);

// The URL as it is stored and sent, or a path on the same site. It is never decoded, encoded twice or reordered.
Result<std::string> check_url(std::string_view text, const Policy& policy);

// With the slash that parts it from a code, unless it ends in a query's `=` or `?`.
std::string as_base_url(std::string_view prefix);

// A base URL under which this service redirects. It may be a bare path where the host is not known.
struct OwnPrefix {
    std::string url;
    std::string space;  // The namespace that it serves. Empty where that is not known.

    auto operator<=>(const OwnPrefix&) const = default;
};

// What a location sees of a request.
struct ServedAddress {
    std::string path;  // Decoded, and without the location's own part.
    std::string query;
};

// Empty unless a checked destination lies under `base_url`, by http or https. A bare path is taken to be on its host.
std::optional<ServedAddress> address_under(std::string_view url, std::string_view base_url);

}  // namespace shortlink
