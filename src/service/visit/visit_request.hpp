// What a visit needs of its HTTP request and of the location's directives. nginx provides it, and so can a test.
// Every view that it returns lives as long as the request. Event loop only.
#pragma once

#include <algorithm>
#include <chrono>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "core/configured/configured_links.hpp"
#include "core/settings/policy.hpp"
#include "service/visit/client_limits.hpp"

namespace shortlink {

enum class Method { get, head, post, other };

// The values that a location may take from nginx's variables.
enum class Setting { country, viewer, groups, cache_bypass };

// By the directive that asks.
enum class VisitMode {
    answer,   // shortlink
    attempt,  // shortlink_try: what is no link is left to the site.
    look_up,  // shortlink_lookup: nothing is sent, so the visitor cannot be asked for anything.
};

class VisitRequest {
public:
    VisitMode mode = VisitMode::answer;
    Method method = Method::get;
    std::string_view sent_uri;  // Before nginx decoded or rewrote it.
    std::string_view query;     // As it was sent.
    std::string_view client;    // The IP address as text.
    std::string_view address;   // The same as 4 or 16 bytes. Empty on a Unix socket.
    const Policy* policy = nullptr;
    const ConfiguredLinks* links = nullptr;
    std::span<const RateLimit> limits;

    // Empty if the location's variables yield no valid namespace.
    virtual std::string_view space() = 0;
    // Decoded, but otherwise as the visitor wrote it.
    virtual std::string_view code() = 0;
    virtual std::string_view setting(Setting name) = 0;
    // The key= of the limit at that place, if it has one.
    virtual std::optional<std::string_view> limit_key(std::size_t index) = 0;

    // The first header of that lower-case name, or nothing.
    virtual std::string_view header(std::string_view name) = 0;
    // Whether a browser says that it fetches the link ahead.
    virtual bool is_prefetch() = 0;
    // A parameter of the query, decoded.
    virtual std::string_view parameter(std::string_view name) = 0;
    // From a header or the login cookie.
    virtual std::string_view api_key() = 0;

    // As announced, until the body has arrived. Negative where it is not known.
    virtual std::int64_t body_size() = 0;
    // Only after WaitForBody.
    virtual std::string body() = 0;

    // HEAD or a prefetch: nobody has followed the link yet, so the request is no click and spends nothing.
    bool only_looks() { return method == Method::head || (method == Method::get && is_prefetch()); }

    // A copy of the parts, one after the other, that lives as long as the request.
    template <typename... Parts>
    std::string_view keep(const Parts&... parts) {
        const std::size_t size = (std::string_view(parts).size() + ...);
        char* const start = allocate(size);
        char* out = start;
        for (const std::string_view part : {std::string_view(parts)...}) {
            out = std::copy(part.begin(), part.end(), out);
        }
        return {start, size};
    }

    virtual char* allocate(std::size_t size) = 0;

protected:
    ~VisitRequest() = default;
};

}  // namespace shortlink
