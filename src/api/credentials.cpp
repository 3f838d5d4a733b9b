#include "api/credentials.hpp"

#include "core/url.hpp"
#include "service/access.hpp"

namespace shortlink {
namespace {

constexpr std::string_view login_cookie_start = "shortlink_session=";

// Without the scheme, which a proxy in front may have changed.
std::string authority_of(std::string_view url) {
    const std::optional<UrlParts> parts = split_url(url);
    return parts ? ascii_lower(concat(parts->host, parts->port)) : "";
}

// SameSite=Lax does not keep out a sibling domain, or an old browser. One that names no origin at all can still
// be made to post a form, but not a body of another type.
bool may_be_forged(const Request& request) {
    if (!request.header("sec-fetch-site").empty() || !request.header("origin").empty()) {
        return is_cross_origin(request);
    }
    const std::string type = ascii_lower(request.header("content-type"));
    return request.method == "POST" && !type.starts_with("application/json") && !type.starts_with("text/csv") &&
           !(type.empty() && request.body.empty());
}

}  // namespace

void Credentials::read_header(std::string_view name, std::string_view value) {
    constexpr std::string_view bearer = "bearer ";
    if (name == "x-api-key") {
        api_key_ = trim(value);
    } else if (name == "authorization" && equals_ignoring_case(value.substr(0, bearer.size()), bearer)) {
        bearer_ = trim(value.substr(bearer.size()));
    } else if (name == "cookie") {
        for (const std::string_view cookie : split(value, ';')) {
            if (trim(cookie).starts_with(login_cookie_start)) {
                cookie_ = trim(cookie).substr(login_cookie_start.size());
            }
        }
    }
}

Result<Caller> identify(Node& node, const Request& request, Needs needs) {
    Credentials credentials;
    for (const Header& header : request.headers) {
        credentials.read_header(header.name, header.value);
    }
    const bool forged = credentials.header_key().empty() && !credentials.key().empty() && may_be_forged(request);
    if ((credentials.key().empty() || forged) && needs == Needs::key_unless_anonymous &&
        request.scope.policy->anonymous) {
        return Caller{};
    }
    if (forged) {
        return Problem{Error::forbidden,
                       "the login cookie counts only in requests from this site's own pages; send the key in a header"};
    }
    Result<Caller> caller = node.access->authenticate(credentials.key(), request.client);
    if (caller && needs == Needs::admin && !caller->admin) {
        return Problem{Error::forbidden, "only an admin can do this"};
    }
    return caller;
}

bool is_cross_origin(const Request& request) {
    if (const std::string_view site = request.header("sec-fetch-site"); !site.empty()) {
        return site != "same-origin" && site != "none";
    }
    const std::string_view origin = request.header("origin");
    const std::string sender = authority_of(origin);
    return !origin.empty() && sender != authority_of(request.origin) &&
           (sender.empty() || sender != authority_of(request.scope.base_url));
}

Header login_cookie(const Request& request, std::string_view key, std::chrono::seconds lifetime) {
    const bool secure = request.origin.starts_with("https:") || request.header("origin").starts_with("https:") ||
                        request.header("x-forwarded-proto") == "https";
    // Lax and for all paths, so that a private link opens from a mail or a chat.
    return {"Set-Cookie", concat(login_cookie_start, key, "; Path=/; Max-Age=", lifetime.count(),
                                 "; HttpOnly; SameSite=Lax", secure ? "; Secure" : "")};
}

}  // namespace shortlink
