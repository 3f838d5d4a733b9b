// One request for a short URL, from its code to its answer. Lives in the request's pool; event loop only.
#pragma once

#include <array>
#include <optional>
#include <string_view>

#include "core/problem.hpp"
#include "core/record.hpp"
#include "nginx/conf.hpp"
#include "service/lookup.hpp"

namespace shortlink {

struct Response;

// $shortlink_result.
enum class Outcome { none, ok, stale, not_found, gone, invalid, unauthorized, blocked, limited, preview, unavailable };

inline constexpr std::array<std::string_view, 11> outcome_names{
    "", "ok", "stale", "not_found", "gone", "invalid", "unauthorized", "blocked", "limited", "preview", "unavailable"};
// $shortlink_source.
inline constexpr std::array<std::string_view, 4> source_names{"", "memory", "redis", "store"};

struct Visit {
    Visit(ngx_http_request_t* request, const LocationConf& location) : r(request), conf(location) {}

    ngx_http_request_t* r;
    const LocationConf& conf;
    std::string_view key;  // A link_key().
    std::uint64_t hash = 0;
    Source source = Source::none;
    bool stale = false;
    Record record;
    std::size_t gates_passed = 0;
    bool link_has_ended = false;  // Expired or used up, so the destination is its expired_url.
    bool knows_password = false;
    Outcome outcome = Outcome::none;
    std::string_view destination;  // The link's URL or a rule's, as stored.
    std::string_view target;       // The Location that was sent.
};

// A check between finding a live link and redirecting to it. Empty lets the visit pass. Anything else is what
// the content handler returns: the gate has answered, or has suspended the request and calls pass_gates() later.
using Verdict = std::optional<ngx_int_t>;

// Goes on after the gate that the visit has reached, and redirects if all let it pass.
ngx_int_t pass_gates(Visit& visit);

// Ends a visit with an error, through error_page if the location has one for that status.
ngx_int_t refuse_visit(Visit& visit, const Problem& problem);

// Ends a visit with a page that is part of the link, such as its password form. error_page does not replace it.
ngx_int_t answer_visit(Visit& visit, Outcome outcome, const Response& page);

// Also after an internal redirect, which clears the module's context. Null for other requests.
Visit* find_visit(const ngx_http_request_t* r);

// The short URL's utm_source, or else the link's channel.
std::string_view channel_of(const Visit& visit);

}  // namespace shortlink
