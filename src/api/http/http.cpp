#include "api/http/http.hpp"

#include <algorithm>
#include <nlohmann/json.hpp>

#include "core/fields/reason_json.hpp"
#include "core/text/text.hpp"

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
    add_reason(json, "reason", problem.reason);
    return json;
}

Response problem_document(const Problem& problem, std::string_view request_id) {
    Json json = problem_to_json(problem);
    json["request_id"] = request_id;
    Response response = json_response(describe(problem.error).status, json);
    response.content_type = "application/problem+json";
    response.cause = problem.detail;
    if (response.status == 401) {
        response.headers.push_back({"WWW-Authenticate", "Bearer"});
    }
    return response;
}

Response with_retry_after(Response response, const Problem& problem) {
    if (response.status == 429 || response.status == 503 || problem.retry_after.count() > 0) {
        response.headers.push_back({"Retry-After", concat(std::max<std::int64_t>(problem.retry_after.count(), 1))});
    }
    return response;
}

Response problem_response(const Problem& problem, std::string_view request_id) {
    return with_retry_after(problem_document(problem, request_id), problem);
}

Result<Response> no_content_unless(const Refusal& refusal) {
    return refusal ? Result<Response>(*refusal) : Response{204};
}

}  // namespace shortlink
