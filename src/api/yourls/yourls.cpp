// shortlink_api yourls: one URL, whose `action` parameter says what to do.
#include <algorithm>

#include "api/http/cut_url.hpp"
#include "api/http/protocol.hpp"
#include "api/yourls/actions.hpp"
#include "api/yourls/sign_in.hpp"
#include "core/text/escapes.hpp"
#include "core/text/text.hpp"

namespace shortlink::yourls {
namespace {

// `_` is jQuery's guard against caches.
constexpr std::array<std::string_view, 10> common_parameters{"action",    "format", "callback", "jsonp",    "signature",
                                                             "timestamp", "hash",   "username", "password", "_"};

// The body's parameters come after the query's, so they win.
Refusal read_parameters(const Request& request, Form& parameters) {
    Form posted;
    Refusal refusal = assign(parameters, parse_query(request.query));
    if (!refusal && !request.body.empty()) {
        refusal = assign(posted, parse_form(request.header("content-type"), request.body));
    }
    parameters.insert(parameters.end(), posted.begin(), posted.end());
    drop_empty_values(parameters);
    return refusal;
}

Response render_problem(const Request& request, const Problem& problem) {
    Form parameters;
    // Whatever can be read of them picks the format.
    read_parameters(request, parameters);
    Answer answer = failure(describe(problem.error).status, problem.detail);
    if (answer.status == 401) {
        const bool by_password = !find_field(parameters, "signature") && problem.error == Error::wrong_key;
        answer = failure(403, by_password ? "Invalid username or password" : "Please log in");
        answer.fields["detail"] = problem.detail;
        answer.cause = problem.detail;
    } else if (find_field(parameters, "action") == "shorturl" && problem.error != Error::method_not_allowed) {
        answer.fields["status"] = "fail";
    }
    return render(std::move(answer), parameters);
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

// A parameter that this request makes no use of may be the URL's, and so may `title` and `keyword`.
Follower judge_follower(const Form& parameters, const FormField& field) {
    const auto is_one_of = [](std::string_view word, std::initializer_list<std::string_view> words) {
        return std::find(words.begin(), words.end(), word) != words.end();
    };
    // One of the two may be in the body, and the other in the query.
    if (std::count_if(parameters.begin(), parameters.end(), [&](const FormField& f) { return f.name == field.name; }) >
        1) {
        return Follower::doubtful;
    }
    const bool is_signed = find_field(parameters, "signature").has_value();
    const bool is_timed = is_signed && find_field(parameters, "timestamp");
    if (is_one_of(field.name, {"action", "signature"}) || (is_timed && is_one_of(field.name, {"timestamp", "hash"})) ||
        (!is_signed && is_one_of(field.name, {"username", "password"}))) {
        return field.value.empty() ? Follower::doubtful : Follower::ends_url;
    }
    const bool is_format = field.name == "format" && is_one_of(field.value, {"xml", "json", "jsonp", "simple"});
    const bool is_callback =
        find_field(parameters, "format") == "jsonp" && is_one_of(field.name, {"callback", "jsonp"});
    return is_format || is_callback ? Follower::harmless : Follower::doubtful;
}

Refusal check_url_parameter(const Request& request, const Form& parameters) {
    const auto judge = [&](const FormField& field) { return judge_follower(parameters, field); };
    const Refusal refusal = check_url_is_whole(request.query, "url", judge);
    return refusal ? refusal : check_posted_url_is_whole(request.header("content-type"), request.body, "url", judge);
}

Result<Response> run_action(Call& call) {
    const Request& request = call.request;
    Form parameters;
    if (Refusal refusal = read_parameters(request, parameters)) {
        return *refusal;
    }
    if (!has_sound_callback(parameters)) {
        return Problem{Error::invalid_request, "Invalid callback parameter"};
    }
    const auto action = std::find_if(actions().begin(), actions().end(), [&](const Action& known) {
        return find_field(parameters, "action") == known.name;
    });
    const bool is_known = action != actions().end();
    if (const Refusal refusal = assign(call.caller, sign_in(call.services, request, parameters))) {
        const bool is_open = request.scope.policy->anonymous && is_known && admits_anonymous(action->needs);
        if (refusal->error != Error::missing_key || !is_open) {
            return *refusal;
        }
    }
    if (!is_known) {
        return Problem{Error::invalid_request, R"(Unknown or missing "action" parameter)"};
    }
    if (const Refusal refusal = authorize(call.caller, action->needs)) {
        return *refusal;
    }
    if (const Refusal refusal = action->name == "shorturl" ? check_url_parameter(request, parameters) : Refusal()) {
        return *refusal;
    }
    Result<Answer> answer = action->run(call, parameters);
    if (!answer.ok()) {
        return answer.problem();
    }
    const std::string ignored = ignored_parameters(parameters, *action);
    if (ignored.empty()) {
        return render(std::move(*answer), parameters);
    }
    answer->fields["ignored"] = ignored;
    Response response = render(std::move(*answer), parameters);
    response.headers.push_back({"X-Ignored-Parameters", ignored});
    return response;
}

std::span<const Route> routes() {
    // The credentials are among the parameters, and what a caller needs depends on the action.
    static constexpr std::array table{
        Route{"GET", "", Needs::nothing, run_action},
        Route{"POST", "", Needs::nothing, run_action},
    };
    return table;
}

constexpr std::array<RouteTable, 1> tables{routes};

// A GET can create a link, so a HEAD must not stand for one.
bool answers_head(const Route& /*route*/) { return false; }

bool is_report(const Route& /*route*/, const Request& request) {
    Form parameters;
    read_parameters(request, parameters);
    const std::optional<std::string_view> action = find_field(parameters, "action");
    return action == "stats" || action == "db-stats";
}

std::string explain_miss(const Request& request, const std::string& /*allowed*/) {
    return concat("use GET or POST, not ", request.method);
}

}  // namespace
}  // namespace shortlink::yourls

namespace shortlink {

constinit const Protocol yourls_protocol{
    "yourls",         {yourls::tables, yourls::answers_head}, ignore_path, yourls::explain_miss, yourls::render_problem,
    yourls::is_report};

}  // namespace shortlink
