// Finds a request's key, and who it belongs to. Any thread, unless a function says otherwise.
#pragma once

#include "api/http/route.hpp"

namespace shortlink {

// Views into the headers. Any may be empty.
class Credentials {
public:
    // For each request header, with its name in lower case.
    void read_header(std::string_view name, std::string_view value);

    // X-Api-Key goes first, since a proxy in front may use Authorization for its own ends.
    std::string_view header_key() const;
    std::string_view key() const { return header_key().empty() ? cookie_ : header_key(); }

private:
    std::string_view api_key_;
    std::string_view bearer_;
    std::string_view authentication_;
    std::string_view cookie_;
};

Credentials credentials_in(const Request& request);

// What says who the caller is, in the order in which they count.
enum class SignIn { key, single_sign_on, cookie };
SignIn sign_in_of(const Request& request);

// On an API thread. Refuses a caller who is less than the route needs, or another than the one in X-Expected-User.
Result<Caller> identify(const Services& services, const Request& request, Needs needs, bool outlasts_store = false);

// Whether a browser says that a page of another origin made the request.
bool is_cross_origin(const Request& request);

// The Set-Cookie header of a login. With no lifetime, it clears the cookie.
Header login_cookie(const Request& request, std::string_view key, std::chrono::seconds lifetime);

}  // namespace shortlink
