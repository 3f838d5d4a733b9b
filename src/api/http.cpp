#include "api/http.hpp"

#include <algorithm>
#include <nlohmann/json.hpp>

#include "core/log.hpp"
#include "store/connection.hpp"

namespace shortlink {

std::string_view Request::header(std::string_view name) const {
    const auto found = std::find_if(headers.begin(), headers.end(), [&](const Header& h) { return h.name == name; });
    return found == headers.end() ? std::string_view() : found->value;
}

Response json_response(int status, const Json& body) { return {status, "application/json", dump_json(body) + "\n"}; }

Json problem_to_json(const Problem& problem) {
    const ErrorText text = describe(problem.error);
    Json json{{"status", text.status}, {"error", text.name}, {"title", text.title}, {"detail", problem.detail}};
    if (!problem.field.empty()) {
        json["field"] = problem.field;
    }
    return json;
}

Response problem_response(const Problem& problem, std::string_view request_id) {
    Json json = problem_to_json(problem);
    json["request_id"] = request_id;
    Response response = json_response(describe(problem.error).status, json);
    response.content_type = "application/problem+json";
    response.cause = problem.detail;
    if (response.status == 429 || response.status == 503 || problem.retry_after.count() > 0) {
        response.headers.push_back({"Retry-After", concat(std::max<std::int64_t>(problem.retry_after.count(), 1))});
    }
    if (response.status == 401) {
        response.headers.push_back({"WWW-Authenticate", "Bearer"});
    }
    return response;
}

Problem current_fault(std::string_view request_id) {
    try {
        throw;
    } catch (const std::exception& error) {
        log(Severity::error, concat("request ", request_id, " failed: ", error.what()));
        const auto* store_error = dynamic_cast<const StoreError*>(&error);
        if (store_error != nullptr && store_error->kind() != StoreError::Kind::rejected) {
            return {Error::unavailable,
                    "the store is unavailable; a write may or may not have been stored, and is safe to repeat with the "
                    "same Idempotency-Key"};
        }
        return {Error::internal, "the server failed; its error log gives the cause under this request's id"};
    }
}

}  // namespace shortlink
