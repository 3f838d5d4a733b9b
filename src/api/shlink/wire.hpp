// What all routes of the Shlink API share: its problem types, its parameters, its pages and its dates. Any thread.
#pragma once

#include <initializer_list>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "api/http/route.hpp"
#include "service/analytics/stats.hpp"
#include "service/links/link_survey.hpp"

namespace shortlink::shlink {

// Each in a file of its name. A pattern's `{...}` takes one or more segments, as clients do not encode slashes.
std::span<const Route> short_url_routes();
std::span<const Route> tag_routes();
std::span<const Route> visit_routes();

struct ProblemType {
    int status;
    std::string_view name;  // The last segment of `type`.
    std::string_view title;
};

// `extra` is an object with more members, or null.
Response typed_problem(ProblemType type, const std::string& detail, const Json& extra);
Response render_problem(const Request& request, const Problem& problem);
Response unsupported(const std::string& detail);
Response tag_not_found(const std::string& tag);

// The link that the route's argument names. Its not_found carries the code in `field`.
Result<Link> find_short_url(const Call& call);

// Shlink names a domain by the host and port of its short URLs.
std::string domain_name(std::string_view base_url);
// The one in the path, the query or the body, if the API reaches it. Otherwise null.
const Domain* named_domain(const Call& call);
// Refuses any but the scope's own.
Refusal check_domain(std::string_view domain, const Scope& scope);

// As Call::query(), but `name[]` and `name[0]` count as `name`, and `domain` is always known and checked.
Result<Form> read_query(const Call& call, std::initializer_list<std::string_view> known);
std::vector<std::string> values_of(const Form& form, std::string_view name);

// A JSON object, or a form made into one.
Result<Json> read_body(const Call& call);

// From startDate and endDate.
Result<Period> read_period(const Form& query);

struct Ordering {
    std::string field;  // Empty if none was asked for.
    bool descending = false;
};

// From orderBy.
Result<Ordering> read_ordering(const Form& query, std::initializer_list<std::string_view> fields);

struct Paging {
    std::size_t page = 1;
    std::optional<std::size_t> size;  // Empty for everything on one page.

    // For everything, it is one more than can be served, so that too much is refused and not cut short.
    Window window() const {
        return {(page - 1) * size.value_or(most_links_in_reply + 1), size.value_or(most_links_in_reply + 1)};
    }
};

// From page and itemsPerPage.
Result<Paging> read_paging(const Form& query, std::optional<std::size_t> default_size);
Response page_response(std::string_view name, Json items, Paging paging, std::uint64_t total);

Json visits_summary(std::uint64_t clicks, std::uint64_t bot_clicks);
std::string format_date(Time time);

// In lower case, and with hyphens for spaces, as Shlink stores a tag.
std::string normal_tag(std::string_view tag);
bool has_tag(const Link& link, std::string_view tag);

}  // namespace shortlink::shlink
