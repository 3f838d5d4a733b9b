// An API request and its response, as plain data that owes nothing to nginx. Any thread.
#pragma once

#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "core/account/vouched_user.hpp"
#include "core/base/json.hpp"
#include "core/base/problem.hpp"
#include "service/access/scope.hpp"

namespace shortlink {

struct GrowingFile;

struct Header {
    std::string name;
    std::string value;
};

struct Request {
    std::string method;
    std::string prefix;             // The location's, such as `/api/`.
    std::vector<std::string> path;  // The decoded segments after it.
    std::string query;              // As sent.
    std::vector<Header> headers;    // With lower-case names.
    std::string body;
    std::string client;  // The IP address, after realip.
    std::string origin;  // The scheme and host that the request was sent to.
    std::string id;
    Scope scope;
    VouchedUser vouched{};

    // The first header of that lower-case name, or nothing.
    std::string_view header(std::string_view name) const;
};

struct Response {
    int status = 200;
    std::string content_type{};
    std::string body{};
    std::vector<Header> headers{};
    std::string cause{};                                // Of an error, for the log.
    std::shared_ptr<const GrowingFile> growing_body{};  // In place of `body`.
};

Response json_response(int status, const Json& body);
Json problem_to_json(const Problem& problem);
Result<Response> no_content_unless(const Refusal& refusal);

// A problem as application/problem+json.
Response problem_document(const Problem& problem, std::string_view request_id);
// Adds the header if the problem is one that passes with time.
Response with_retry_after(Response response, const Problem& problem);
// Both together, for a refusal outside the APIs.
Response problem_response(const Problem& problem, std::string_view request_id);

}  // namespace shortlink
