// shortlink_api yourls: one URL, whose `action` parameter says what to do.
#include <algorithm>

#include "api/api.hpp"
#include "api/cors.hpp"
#include "api/yourls/actions.hpp"
#include "api/yourls/sign_in.hpp"

namespace shortlink::yourls {
namespace {

// `_` is jQuery's guard against caches.
constexpr std::array<std::string_view, 10> common_parameters{"action",    "format", "callback", "jsonp",    "signature",
                                                             "timestamp", "hash",   "username", "password", "_"};

// The body's come last, so they win. An empty one counts as not sent.
Refusal read_parameters(const Request& request, Form& parameters) {
    Form posted;
    Refusal refusal = assign(parameters, parse_query(request.query));
    if (!refusal && !request.body.empty()) {
        refusal = assign(posted, parse_form(request.header("content-type"), request.body));
    }
    parameters.insert(parameters.end(), posted.begin(), posted.end());
    std::erase_if(parameters, [](const FormField& field) { return field.value.empty(); });
    return refusal;
}

Response render_problem(const Problem& problem, const Form& parameters) {
    Answer answer = failure(describe(problem.error).status, problem.detail);
    if (answer.status == 401) {
        const bool by_password = !find_field(parameters, "signature") && problem.error == Error::wrong_key;
        answer = failure(403, by_password ? "Invalid username or password" : "Please log in");
        answer.fields.push_back({"detail", problem.detail});
        answer.cause = problem.detail;
    } else if (find_field(parameters, "action") == "shorturl") {
        answer.fields.push_back({"status", "fail"});
    }
    Response response = render(std::move(answer), parameters);
    if (response.status == 429 || response.status == 503 || problem.retry_after.count() > 0) {
        response.headers.push_back({"Retry-After", concat(std::max<std::int64_t>(problem.retry_after.count(), 1))});
    }
    return response;
}

// Clients send parameters for plugins, and YOURLS passes over them. So do we, but the reply names them.
std::string ignored_parameters(const Form& parameters, const Action& action) {
    std::vector<std::string> names;
    for (const FormField& field : parameters) {
        const auto is_in = [&](const auto& list) {
            return std::find(list.begin(), list.end(), field.name) != list.end();
        };
        if (!is_in(common_parameters) && !is_in(action.parameters) && names.size() < 10) {
            names.push_back(percent_encode(field.name.substr(0, 40)));
        }
    }
    return join(names, ", ");
}

Result<Response> run_action(Node& node, const Request& request, const Form& parameters) {
    if (request.method != "GET" && request.method != "POST") {
        Response response = render(failure(405, concat("use GET or POST, not ", request.method)), parameters);
        response.headers.push_back({"Allow", "GET, POST"});
        return response;
    }
    if (!has_sound_callback(parameters)) {
        return Problem{Error::invalid_request, "Invalid callback parameter"};
    }
    const auto action = std::find_if(actions().begin(), actions().end(), [&](const Action& known) {
        return find_field(parameters, "action") == known.name;
    });
    const bool is_known = action != actions().end();
    Call call{node, request};
    if (const Refusal refusal = assign(call.caller, sign_in(node, request, parameters))) {
        const bool is_open = request.scope.policy->anonymous && is_known && action->is_for_anonymous;
        if (refusal->error != Error::missing_key || !is_open) {
            return *refusal;
        }
    }
    if (!is_known) {
        return Problem{Error::invalid_request, R"(Unknown or missing "action" parameter)"};
    }
    Result<Answer> answer = action->run(call, parameters);
    if (!answer) {
        return answer.problem();
    }
    const std::string ignored = ignored_parameters(parameters, *action);
    if (ignored.empty()) {
        return render(std::move(*answer), parameters);
    }
    answer->fields.push_back({"ignored", ignored});
    Response response = render(std::move(*answer), parameters);
    response.headers.push_back({"X-Ignored-Parameters", ignored});
    return response;
}

Response serve_request(Node& node, const Request& request) {
    if (std::optional<Response> preflight = answer_preflight(request)) {
        return std::move(*preflight);
    }
    Form parameters;
    const Refusal refusal = read_parameters(request, parameters);
    Result<Response> response = refusal ? *refusal : run_action(node, request, parameters);
    return with_cors(request, response ? std::move(*response) : render_problem(response.problem(), parameters));
}

Response refuse_request(const Request& request, const Problem& problem) {
    Form parameters;
    // Whatever can be read of them picks the format.
    read_parameters(request, parameters);
    return with_cors(request, render_problem(problem, parameters));
}

}  // namespace
}  // namespace shortlink::yourls

namespace shortlink {

const Protocol yourls_protocol{yourls::serve_request, yourls::refuse_request};

}  // namespace shortlink
