#include "api/formats/cursors.hpp"
#include "api/http/accept.hpp"
#include "api/http/protocol.hpp"
#include "core/text/text.hpp"
#include "unit.hpp"

using namespace shortlink;

namespace {

// The pattern and its arguments, or the methods that are allowed.
std::string routed(const Protocol& protocol, std::string_view method, std::string_view path) {
    Request request;
    for (const std::string_view segment : split(path, '/')) {
        request.path.emplace_back(segment);
    }
    const FoundRoute found = protocol.routing.find(method, protocol.routed_path(request));
    if (found.route == nullptr) {
        return concat("allowed: ", join(found.allowed, " "));
    }
    return concat(found.route->pattern, " with ", join(found.arguments, " "));
}

}  // namespace

TEST(an_argument_of_the_rest_api_is_one_segment) {
    EXPECT_EQUAL(routed(rest_protocol, "DELETE", "v1/users/al/keys/7"), "v1/users/{name}/keys/{id} with al 7");
    EXPECT_EQUAL(routed(rest_protocol, "GET", "v1/links/a/b"), "allowed: ");
    EXPECT_EQUAL(routed(rest_protocol, "PUT", "v1/links"), "allowed: POST GET");
}

TEST(an_argument_of_shlink_holds_slashes_but_does_not_swallow_a_longer_route) {
    EXPECT_EQUAL(routed(shlink_protocol, "GET", "v3/short-urls/a/b"), "short-urls/{code} with a/b");
    EXPECT_EQUAL(routed(shlink_protocol, "GET", "short-urls/a/b/visits"), "short-urls/{code}/visits with a/b");
    EXPECT_EQUAL(routed(shlink_protocol, "PATCH", "v3/short-urls/a/visits"), "allowed: GET DELETE");
    EXPECT_EQUAL(routed(shlink_protocol, "GET", "v3/short-urls/"), "allowed: ");
}

TEST(head_stands_for_get_only_where_it_can_create_nothing) {
    EXPECT_EQUAL(routed(rest_protocol, "HEAD", "v1/links/a"), "v1/links/{code} with a");
    EXPECT_EQUAL(routed(shlink_protocol, "HEAD", "health"), "health with ");
    EXPECT_EQUAL(routed(shlink_protocol, "HEAD", "v3/short-urls/shorten"), "allowed: GET");
    EXPECT_EQUAL(routed(yourls_protocol, "HEAD", "anything"), "allowed: GET POST");
}

TEST(no_route_is_hidden_by_an_earlier_one) {
    for (const Protocol* protocol : {&rest_protocol, &create_protocol, &yourls_protocol, &shlink_protocol}) {
        EXPECT(!protocol->routing.routes().empty());
        for (const Route* route : protocol->routing.routes()) {
            const std::vector<std::string_view> segments = split(route->pattern, '/');
            EXPECT(protocol->routing.find(route->method, {segments.begin(), segments.end()}).route == route);
        }
    }
}

TEST(every_api_says_once_when_to_try_again) {
    Request request;
    request.scope.policy = std::make_shared<Policy>();
    for (const Protocol* protocol : {&rest_protocol, &create_protocol, &yourls_protocol, &shlink_protocol}) {
        const Response response =
            protocol->refuse(request, {Error::too_many_requests, "wait", "", std::chrono::seconds(7)});
        EXPECT_EQUAL(response.status, 429);
        EXPECT_EQUAL(response.headers.size(), 1U);
        EXPECT_EQUAL(concat(response.headers[0].name, ": ", response.headers[0].value), "Retry-After: 7");
    }
}

TEST(a_boolean_parameter_is_a_word_or_a_digit_and_nothing_else) {
    const Form query{{"a", "True"}, {"b", "1"}, {"c", "false"}, {"d", "0"}, {"e", "maybe"}};
    EXPECT(*boolean_parameter(query, "a", false) && *boolean_parameter(query, "b", false));
    EXPECT(!*boolean_parameter(query, "c", true) && !*boolean_parameter(query, "d", true));
    EXPECT(*boolean_parameter(query, "absent", true));
    EXPECT_EQUAL(boolean_parameter(query, "e", false).problem().detail, "\"e\" must be true or false");
}

TEST(plain_text_is_sent_only_if_it_is_named_before_json) {
    EXPECT(prefers_plain_text("TEXT/plain") && prefers_plain_text("text/html, text/plain, application/json"));
    EXPECT(!prefers_plain_text("application/json, text/plain, */*") && !prefers_plain_text("*/*"));
    EXPECT(accepts_json("text/html, application/problem+JSON") && !accepts_json("*/*"));
}

TEST(a_cursor_reads_back_as_it_was_written) {
    EXPECT_EQUAL(parse_cursor<ListCursor>("12-612d62").value().code, "a-b");
    EXPECT_EQUAL(format_cursor(parse_cursor<ListCursor>("12-612d62").value()), "12-612d62");
    EXPECT_EQUAL(format_cursor(parse_cursor<ClickCursor>("12-34").value()), "12-34");
    EXPECT_EQUAL(format_cursor(parse_cursor<BlockCursor>("12-34").value()), "12-34");
    for (const char* text : {"", "12", "12-34-56", "x-34", "12-zz"}) {
        EXPECT(!parse_cursor<ListCursor>(text) && !parse_cursor<ClickCursor>(text));
    }
}
