// An API request and its response, as plain data that owes nothing to nginx. Any thread.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "core/json.hpp"
#include "core/problem.hpp"
#include "service/scope.hpp"

namespace shortlink {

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

    // The first header of that lower-case name, or nothing.
    std::string_view header(std::string_view name) const;
};

struct Response {
    int status = 200;
    std::string content_type{};
    std::string body{};
    std::vector<Header> headers{};
    std::string cause{};  // Of an error, for the log.
};

Response json_response(int status, const Json& body);
Json problem_to_json(const Problem& problem);
Response problem_response(const Problem& problem, std::string_view request_id);

// Call in a catch block. Logs the fault, and tells the client no more than it needs.
Problem current_fault(std::string_view request_id);

}  // namespace shortlink
