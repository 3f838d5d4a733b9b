#include <array>
#include <nlohmann/json.hpp>

#include "api/formats/link_json.hpp"
#include "api/http/accept.hpp"
#include "api/http/cut_url.hpp"
#include "api/shlink/short_url_json.hpp"
#include "api/shlink/short_url_list.hpp"
#include "api/shlink/wire.hpp"
#include "core/text/text.hpp"
#include "service/access/authenticator.hpp"

namespace shortlink::shlink {
namespace {

// Shlink makes a new link unless findIfExists is set, and yet finds any link later. The first attempt to create always
// allows reuse, which settles requests that race, and those that come while there is no search index.
Result<Link> create_or_find(const Call& call, Draft draft) {
    const bool may_find = draft.reuse != Reuse::never;
    if (std::optional<Link> alike =
            may_find && draft.link.code.empty() ? call.links().find_alike(draft) : std::nullopt) {
        return std::move(*alike);
    }
    draft.reuse = Reuse::same_settings;
    Result<Created> created = call.links().create(draft);
    if (created.ok() && created->reused && !may_find) {
        draft.reuse = Reuse::never;
        created = call.links().create(draft);
    }
    if (created.ok()) {
        return std::move(created->link);
    }
    if (may_find && created.problem().error == Error::code_taken) {
        if (std::optional<Link> holder = call.links().find_reusable_holder(draft)) {
            return std::move(*holder);
        }
    }
    return created.problem();
}

Result<Response> refuse_short_url(const Problem& problem, const Json& fields) {
    if (problem.error == Error::code_taken) {
        return typed_problem({400, "non-unique-slug", "Invalid custom slug"}, problem.detail,
                             {{"customSlug", fields.value("code", "")}});
    }
    return with_shlink_names(problem);
}

Result<Response> create_from(const Call& call, const Json& body, bool as_text) {
    const Scope& scope = call.request.scope;
    const Result<Json> fields = to_rest_fields(body, Intent::create, scope);
    if (!fields.ok()) {
        return fields.problem();
    }
    const Result<Draft> draft = read_draft(*fields, call.caller);
    const Result<Link> link = draft.ok() ? create_or_find(call, *draft) : draft.problem();
    if (link.ok()) {
        return as_text ? Response{200, "text/plain; charset=utf-8", scope.short_url(link->code)}
                       : json_response(200, short_url_to_json(*link, scope, 0));
    }
    return refuse_short_url(link.problem(), *fields);
}

Response malformed_body(const Problem& problem) {
    return typed_problem({400, "malformed-request-body", "Malformed request body"}, problem.detail, {});
}

bool wants_text(const Call& call, const Form& query) {
    const std::optional<std::string_view> format = find_field(query, "format");
    return format ? equals_ignoring_case(*format, "txt") : prefers_plain_text(call.request.header("accept"));
}

// Always JSON: only the route for one step looks at `format` and Accept.
Result<Response> create_short_url(Call& call) {
    const Result<Form> query = read_query(call, {"format"});
    if (!query.ok()) {
        return query.problem();
    }
    const Result<Json> body = read_body(call);
    return body.ok() ? create_from(call, *body, false) : malformed_body(body.problem());
}

Follower judge_shorten_parameter(const FormField& field) {
    if (field.name == "apiKey") {
        return Follower::ends_url;
    }
    const bool is_format = field.name == "format" &&
                           (equals_ignoring_case(field.value, "txt") || equals_ignoring_case(field.value, "json"));
    return is_format ? Follower::harmless : Follower::doubtful;
}

// For tools that can only fetch a URL, so the key is in the query.
Result<Response> shorten_in_one_step(Call& call) {
    if (const Refusal refusal = check_url_is_whole(call.request.query, "longUrl", judge_shorten_parameter)) {
        return *refusal;
    }
    const Result<Form> query = read_query(call, {"apiKey", "longUrl", "format"});
    if (!query.ok()) {
        return query.problem();
    }
    const std::optional<std::string_view> key = find_field(*query, "apiKey");
    if (!key) {
        return typed_problem({401, "missing-authentication", "Invalid authorization"},
                             R"(send the key in the query parameter "apiKey")", {{"param", "apiKey"}});
    }
    if (Refusal refusal = assign(call.caller, call.services.authenticator().authenticate(*key, call.request.client))) {
        return *refusal;
    }
    if (const Refusal refusal = authorize(call.caller, Needs::create)) {
        return *refusal;
    }
    return create_from(call, {{"longUrl", find_field(*query, "longUrl").value_or("")}}, wants_text(call, *query));
}

Result<Link> addressed_link(const Call& call) {
    const Result<Form> query = read_query(call, {});
    return query.ok() ? find_short_url(call) : query.problem();
}

Response describe_short_url(const Call& call, const Link& link) {
    const ClickReport report = call.stats().of_link(link, {}, 1);
    return json_response(200, short_url_to_json(link, call.request.scope, report.bot_clicks));
}

Result<Response> get_short_url(Call& call) {
    const Result<Link> link = addressed_link(call);
    return link.ok() ? Result<Response>(describe_short_url(call, *link)) : link.problem();
}

Result<Response> edit_short_url(Call& call) {
    const Result<Json> body = read_body(call);
    if (!body.ok()) {
        return malformed_body(body.problem());
    }
    const Result<Link> before = addressed_link(call);
    const Result<Json> fields =
        before.ok() ? to_rest_fields(*body, Intent::edit, call.request.scope) : before.problem();
    if (!fields.ok()) {
        return fields.problem();
    }
    const Result<Link> after =
        call.links().edit(before->code, [&](Link& link) { return apply_patch(*fields, call.caller, link); });
    return after.ok() ? describe_short_url(call, *after) : refuse_short_url(after.problem(), *fields);
}

Result<Response> delete_short_url(Call& call) {
    const Result<Link> link = addressed_link(call);
    return no_content_unless(link.ok() ? call.links().remove(link->code) : link.problem());
}

Result<Response> refuse_redirect_rules(Call& /*call*/) {
    return unsupported(R"(redirect rules are not supported in Shlink's form; use a link's "rules" in the REST API)");
}

}  // namespace

std::span<const Route> short_url_routes() {
    static constexpr std::array routes{
        Route{"GET", "short-urls", Needs::read, list_short_urls},
        Route{"POST", "short-urls", Needs::create_or_anonymous, create_short_url},
        Route{"GET", "short-urls/shorten", Needs::nothing, shorten_in_one_step},
        Route{"GET", "short-urls/{code}/redirect-rules", Needs::read, refuse_redirect_rules},
        Route{"POST", "short-urls/{code}/redirect-rules", Needs::write, refuse_redirect_rules},
        Route{"GET", "short-urls/{code}", Needs::read, get_short_url},
        Route{"PATCH", "short-urls/{code}", Needs::write, edit_short_url},
        Route{"PUT", "short-urls/{code}", Needs::write, edit_short_url},
        Route{"DELETE", "short-urls/{code}", Needs::write, delete_short_url},
    };
    return routes;
}

}  // namespace shortlink::shlink
