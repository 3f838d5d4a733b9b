#include <array>
#include <nlohmann/json.hpp>

#include "api/link_json.hpp"
#include "api/shlink/short_url_json.hpp"
#include "api/shlink/short_url_list.hpp"
#include "api/shlink/wire.hpp"
#include "service/access.hpp"

namespace shortlink::shlink {
namespace {

// Shlink makes a new link unless findIfExists is set, and yet finds any link later. Only a creation that allows reuse
// can be found again, so the first attempt always does.
Result<Link> create_or_find(const Call& call, Draft draft) {
    const bool may_find = draft.reuse != Reuse::never;
    draft.reuse = Reuse::same_settings;
    Result<Created> created = call.links().create(draft);
    if (created && created->reused && !may_find) {
        draft.reuse = Reuse::never;
        created = call.links().create(draft);
    }
    if (created) {
        return std::move(created->link);
    }
    if (may_find && created.problem().error == Error::code_taken && !call.links().check(draft)) {
        Result<Link> holder = call.links().get(draft.link.code);
        if (holder && holder->url == draft.link.url) {
            return holder;
        }
    }
    return created.problem();
}

Result<Response> create_from(const Call& call, const Json& body, bool as_text) {
    const Scope& scope = call.request.scope;
    const Result<Json> fields = to_rest_fields(body, Intent::create, scope);
    if (!fields) {
        return fields.problem();
    }
    const Result<Draft> draft = read_draft(*fields, call.caller);
    const Result<Link> link = draft ? create_or_find(call, *draft) : draft.problem();
    if (link) {
        return as_text ? Response{200, "text/plain; charset=utf-8", scope.short_url(link->code)}
                       : json_response(200, short_url_to_json(*link, scope, 0));
    }
    if (link.problem().error == Error::code_taken) {
        return typed_problem({400, "non-unique-slug", "Invalid custom slug"}, link.problem().detail,
                             {{"customSlug", fields->value("code", "")}});
    }
    return with_shlink_names(link.problem());
}

Response malformed_body(const Problem& problem) {
    return typed_problem({400, "malformed-request-body", "Malformed request body"}, problem.detail, {});
}

bool wants_text(const Call& call, const Form& query) {
    const std::optional<std::string_view> format = find_field(query, "format");
    return format ? equals_ignoring_case(*format, "txt") : call.request.header("accept").starts_with("text/plain");
}

Result<Response> create_short_url(Call& call) {
    const Result<Form> query = read_query(call, {"format"});
    if (!query) {
        return query.problem();
    }
    const Result<Json> body = read_body(call);
    return body ? create_from(call, *body, wants_text(call, *query)) : malformed_body(body.problem());
}

// For tools that can only fetch a URL, so the key is in the query.
Result<Response> shorten_in_one_step(Call& call) {
    const Result<Form> query = read_query(call, {"apiKey", "longUrl", "format"});
    if (!query) {
        return query.problem();
    }
    const std::optional<std::string_view> key = find_field(*query, "apiKey");
    if (!key) {
        return typed_problem({401, "missing-authentication", "Invalid authorization"},
                             R"(send the key in the query parameter "apiKey")", {{"param", "apiKey"}});
    }
    if (Refusal refusal = assign(call.caller, call.node.access->authenticate(*key, call.request.client))) {
        return *refusal;
    }
    return create_from(call, {{"longUrl", find_field(*query, "longUrl").value_or("")}}, wants_text(call, *query));
}

Result<Link> addressed_link(const Call& call) {
    const Result<Form> query = read_query(call, {});
    return query ? find_short_url(call) : query.problem();
}

Response describe_short_url(const Call& call, const Link& link) {
    const ClickReport report = Stats(call.node, call.request.scope, call.caller).of_link(link, {}, 1);
    return json_response(200, short_url_to_json(link, call.request.scope, report.bot_clicks));
}

Result<Response> get_short_url(Call& call) {
    const Result<Link> link = addressed_link(call);
    return link ? Result<Response>(describe_short_url(call, *link)) : link.problem();
}

Result<Response> edit_short_url(Call& call) {
    const Result<Json> body = read_body(call);
    if (!body) {
        return malformed_body(body.problem());
    }
    const Result<Link> before = addressed_link(call);
    const Result<Json> fields = before ? to_rest_fields(*body, Intent::edit, call.request.scope) : before.problem();
    if (!fields) {
        return fields.problem();
    }
    const Result<Link> after =
        call.links().edit(before->code, [&](Link& link) { return apply_patch(*fields, call.caller, link); });
    return after ? Result<Response>(describe_short_url(call, *after)) : with_shlink_names(after.problem());
}

Result<Response> delete_short_url(Call& call) {
    const Result<Link> link = addressed_link(call);
    const Refusal refusal = link ? call.links().remove(link->code) : link.problem();
    return refusal ? Result<Response>(*refusal) : Response{204};
}

Result<Response> refuse_redirect_rules(Call& /*call*/) {
    return unsupported(R"(redirect rules are not supported in Shlink's form; use a link's "rules" in the REST API)");
}

}  // namespace

std::span<const Route> short_url_routes() {
    static constexpr std::array routes{
        Route{"GET", "short-urls", Needs::key, list_short_urls},
        Route{"POST", "short-urls", Needs::key_unless_anonymous, create_short_url},
        Route{"GET", "short-urls/shorten", Needs::nothing, shorten_in_one_step},
        Route{"GET", "short-urls/{code}/redirect-rules", Needs::key, refuse_redirect_rules},
        Route{"POST", "short-urls/{code}/redirect-rules", Needs::key, refuse_redirect_rules},
        Route{"GET", "short-urls/{code}", Needs::key, get_short_url},
        Route{"PATCH", "short-urls/{code}", Needs::key, edit_short_url},
        Route{"PUT", "short-urls/{code}", Needs::key, edit_short_url},
        Route{"DELETE", "short-urls/{code}", Needs::key, delete_short_url},
    };
    return routes;
}

}  // namespace shortlink::shlink
