#include "api/http/credentials.hpp"

#include "core/link/url.hpp"
#include "core/text/escapes.hpp"
#include "core/text/text.hpp"
#include "core/text/utf8.hpp"
#include "service/access/authenticator.hpp"

namespace shortlink {
namespace {

constexpr std::string_view login_cookie_start = "shortlink_session=";

// Without the scheme, which a proxy in front may have changed.
std::string authority_of(std::string_view url) {
    const std::optional<UrlParts> parts = split_url(url);
    return parts ? ascii_lower(concat(parts->host, parts->port)) : "";
}

// SameSite=Lax does not keep out a sibling domain, or an old browser. Where a browser names no origin at all, another
// site can still make it post a form, but not JSON or CSV.
bool may_be_forged(const Request& request) {
    if (!request.header("sec-fetch-site").empty() || !request.header("origin").empty()) {
        return is_cross_origin(request);
    }
    const std::string type = ascii_lower(request.header("content-type"));
    return request.method == "POST" && !type.starts_with("application/json") && !type.starts_with("text/csv") &&
           !(type.empty() && request.body.empty());
}

// A cookie belongs to the browser, so it may have changed under a page that is still open.
Refusal check_expected_user(const Request& request, const Caller& caller) {
    const std::string_view expected = request.header("x-expected-user");
    if (expected.empty() || expected == caller.name) {
        return {};
    }
    return Problem{Error::conflict,
                   concat("the caller is ", quote(caller.name), ", but X-Expected-User says ", quote(expected))}
        .because("other_user", {{"user", caller.name}});
}

Result<Caller> identify_key(const Services& services, std::string_view key, std::string_view client,
                            bool outlasts_store) {
    const auto check = [&] { return services.authenticator().authenticate(key, client); };
    return services.authenticator().is_admin_key(key) ? check()
                                                      : services.recent_admins().watch(key, outlasts_store, check);
}

Result<Caller> identify_vouched(const Services& services, const VouchedUser& vouched, bool outlasts_store) {
    // No key has a line break.
    const std::string proof = concat(vouched.name, vouched.admin ? "\nadmin" : "\n");
    return services.recent_admins().watch(proof, outlasts_store,
                                          [&] { return services.single_sign_on().sign_in(vouched); });
}

}  // namespace

void Credentials::read_header(std::string_view name, std::string_view value) {
    constexpr std::string_view bearer = "bearer ";
    const bool names_bearer = equals_ignoring_case(value.substr(0, bearer.size()), bearer);
    if (name == "x-api-key") {
        api_key_ = trim(value);
    } else if (name == "authorization" && names_bearer) {
        bearer_ = trim(value.substr(bearer.size()));
    } else if (name == "authentication") {
        authentication_ = trim(value.substr(names_bearer ? bearer.size() : 0));
    } else if (name == "cookie") {
        for (const std::string_view cookie : split(value, ';')) {
            if (trim(cookie).starts_with(login_cookie_start)) {
                cookie_ = trim(cookie).substr(login_cookie_start.size());
            }
        }
    }
}

std::string_view Credentials::header_key() const {
    if (!api_key_.empty()) {
        return api_key_;
    }
    return bearer_.empty() ? authentication_ : bearer_;
}

Credentials credentials_in(const Request& request) {
    Credentials credentials;
    for (const Header& header : request.headers) {
        credentials.read_header(header.name, header.value);
    }
    return credentials;
}

SignIn sign_in_of(const Request& request) {
    if (!credentials_in(request).header_key().empty()) {
        return SignIn::key;
    }
    return request.vouched.name.empty() ? SignIn::cookie : SignIn::single_sign_on;
}

Result<Caller> identify(const Services& services, const Request& request, Needs needs, bool outlasts_store) {
    const SignIn sign_in = sign_in_of(request);
    const std::string_view key = credentials_in(request).key();
    const bool is_nobody = sign_in == SignIn::cookie && key.empty();
    const bool forged = sign_in != SignIn::key && !is_nobody && may_be_forged(request);
    if ((is_nobody || forged) && admits_anonymous(needs) && request.scope.policy->anonymous &&
        request.header("x-expected-user").empty()) {
        return Caller{};
    }
    if (forged) {
        return Problem{Error::forbidden,
                       concat(sign_in == SignIn::cookie ? "the login cookie" : "single sign-on",
                              " counts only in requests from this site's own pages; send the key in a header")};
    }
    Result<Caller> caller = sign_in == SignIn::single_sign_on
                                ? identify_vouched(services, request.vouched, outlasts_store)
                                : identify_key(services, key, request.client, outlasts_store);
    Refusal refusal = caller.ok() ? check_expected_user(request, *caller) : caller.problem();
    refusal = refusal ? refusal : authorize(*caller, needs);
    return refusal ? *refusal : std::move(caller);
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
