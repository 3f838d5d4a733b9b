// Destination URLs: which are accepted, and the few changes that make one fit a Location header. Any thread.
#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "core/policy.hpp"
#include "core/problem.hpp"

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

// The URL as it is stored and sent. It is never decoded, encoded twice or reordered.
Result<std::string> check_url(std::string_view text, const Policy& policy);

// With the slash that parts it from a code, unless it ends in a query's `=` or `?`.
std::string as_base_url(std::string_view prefix);

// Whether a checked URL is a short URL under `base_url`, by http or https.
bool is_short_url(std::string_view url, std::string_view base_url, const Policy& policy);

}  // namespace shortlink
