#include "api/http/cors.hpp"

#include <algorithm>

#include "core/text/escapes.hpp"
#include "core/text/text.hpp"

namespace shortlink {
namespace {

// The value of Access-Control-Allow-Origin. It comes from the configuration, so it is safe in a header.
std::optional<std::string> allowed_origin(const Request& request) {
    const std::string_view origin = request.header("origin");
    for (const std::string& allowed : request.scope.policy->cors_origins) {
        if (allowed == "*" || equals_ignoring_case(allowed, origin)) {
            return allowed;
        }
    }
    return std::nullopt;
}

bool is_header_name_list(std::string_view text) {
    return !text.empty() && std::all_of(text.begin(), text.end(), [](char c) {
        return is_alphanumeric(c) || c == '-' || c == '_' || c == ',' || c == ' ';
    });
}

}  // namespace

std::optional<Response> answer_preflight(const Request& request) {
    if (request.method != "OPTIONS" || request.header("origin").empty() ||
        request.header("access-control-request-method").empty()) {
        return std::nullopt;
    }
    if (!allowed_origin(request)) {
        const Problem refusal{Error::forbidden,
                              concat("shortlink_cors does not list the origin ", quote(request.header("origin")))};
        return with_cors(request, problem_response(refusal, request.id));
    }
    Response response = with_cors(request, {204});
    response.headers.push_back({"Access-Control-Allow-Methods", "GET, POST, PUT, PATCH, DELETE"});
    response.headers.push_back({"Access-Control-Max-Age", "3600"});
    if (const std::string_view names = request.header("access-control-request-headers"); is_header_name_list(names)) {
        response.headers.push_back({"Access-Control-Allow-Headers", std::string(names)});
    }
    return response;
}

Response with_cors(const Request& request, Response response) {
    if (!request.scope.policy->cors_origins.empty()) {
        response.headers.push_back({"Vary", "Origin"});
    }
    if (std::optional<std::string> origin = allowed_origin(request)) {
        response.headers.push_back({"Access-Control-Allow-Origin", std::move(*origin)});
        // The star covers all others. The names are for browsers that do not know it.
        response.headers.push_back(
            {"Access-Control-Expose-Headers", "Location, Retry-After, X-Request-Id, X-Next-Cursor, ETag, *"});
    }
    return response;
}

}  // namespace shortlink
