#include "core/base/problem.hpp"

#include "core/text/escapes.hpp"
#include "core/text/text.hpp"

namespace shortlink {

ErrorText describe(Error error) {
    switch (error) {
        case Error::invalid_url: return {400, "invalid_url", "Invalid URL"};
        case Error::invalid_code: return {400, "invalid_code", "Invalid Code"};
        case Error::invalid_request: return {400, "invalid_request", "Invalid request"};
        case Error::missing_key: return {401, "missing_key", "Authentication token missing"};
        case Error::wrong_key: return {401, "wrong_key", "Wrong authentication token"};
        case Error::blocked: return {403, "blocked", "You are blacklisted."};
        case Error::forbidden: return {403, "forbidden", "Forbidden"};
        case Error::not_found: return {404, "not_found", "Not Found"};
        case Error::method_not_allowed: return {405, "method_not_allowed", "Method Not Allowed"};
        case Error::code_taken: return {409, "code_taken", "Code Taken"};
        case Error::conflict: return {409, "conflict", "Conflict"};
        case Error::gone: return {410, "gone", "Gone"};
        case Error::out_of_date: return {412, "out_of_date", "Precondition Failed"};
        case Error::too_large: return {413, "too_large", "Content Too Large"};
        case Error::too_many_requests: return {429, "too_many_requests", "Too Many Requests"};
        case Error::unavailable: return {503, "unavailable", "Service Unavailable"};
        case Error::internal: break;
    }
    return {500, "internal", "Internal Server Error"};
}

Problem Problem::because(std::string_view name, std::vector<Reason::Value> values) && {
    reason = {name, std::move(values)};
    return std::move(*this);
}

Problem field_problem(std::string_view field, std::string_view complaint, Error error) {
    return {error, concat(quote(field), " ", complaint), std::string(field)};
}

}  // namespace shortlink
