// Creating, listing, editing and deleting links.
#include <algorithm>
#include <array>
#include <nlohmann/json.hpp>

#include "api/link_json.hpp"
#include "api/route.hpp"
#include "core/crypto.hpp"
#include "core/url.hpp"
#include "service/log_follower.hpp"

namespace shortlink {
namespace {

constexpr std::size_t most_links_in_batch = 1000;
// Each takes tens of milliseconds to hash.
constexpr std::size_t most_passwords_in_batch = 200;
constexpr std::size_t longest_idempotency_key = 255;

// curl -d labels JSON as a form, so the first character decides.
Result<Json> read_link_body(const Call& call) {
    const std::string_view type = call.request.header("content-type");
    const std::string_view body = trim(call.request.body);
    if (body.starts_with('{') || body.starts_with('[') || (!body.empty() && contains(ascii_lower(type), "json"))) {
        return call.json();
    }
    const Result<Form> form = parse_form(type, call.request.body);
    return form ? form_to_json(*form) : form.problem();
}

// A link is reused only if its password's hash is the same, so one that may be reused cannot have a random salt.
// This one still differs for every database, owner and destination.
std::string reusable_salt(const Call& call, const Draft& draft) {
    const Scope& scope = call.request.scope;
    const Result<std::string> url = check_url(draft.link.url, *scope.policy);
    if (!url || draft.reuse == Reuse::never || !draft.link.code.empty()) {
        return {};
    }
    call.node.follower->ensure_started();
    return digest({concat(call.node.zone.freshness().store_id()), scope.space, call.caller.name, *url});
}

// `place` tells the links of one batch apart.
Result<Draft> read_repeatable_draft(const Call& call, const Json& fields, std::string_view place) {
    Result<Draft> draft = read_draft(fields, call.caller, [&](const Draft& read) { return reusable_salt(call, read); });
    const std::string_view key = call.request.header("idempotency-key");
    if (!draft || key.empty()) {
        return draft;
    }
    if (key.size() > longest_idempotency_key) {
        return field_problem("Idempotency-Key", concat("has more than ", longest_idempotency_key, " characters"));
    }
    // A quick digest of a password could be cracked, so only its presence counts.
    Json compared = fields;
    if (compared.contains("password")) {
        compared["password"] = !compared["password"].is_null();
    }
    const std::string sender = call.caller.name.empty() ? "@" + call.request.client : call.caller.name;
    draft->idempotency_key = digest({call.request.scope.space, sender, key, place});
    draft->request_digest = digest({dump_json(compared)});
    return draft;
}

Result<Created> create_from_body(const Call& call) {
    const Result<Json> fields = read_link_body(call);
    Result<Draft> draft = fields ? read_repeatable_draft(call, *fields, "") : fields.problem();
    return draft ? call.links().create(std::move(*draft)) : draft.problem();
}

Result<Response> link_response(const Call& call, const Result<Link>& link) {
    if (!link) {
        return link.problem();
    }
    return json_response(200, link_to_json(*link, call.request.scope));
}

Result<Response> post_link(Call& call) {
    const Result<Created> created = create_from_body(call);
    if (!created) {
        return created.problem();
    }
    return json_response(created->reused ? 200 : 201, link_to_json(created->link, call.request.scope));
}

Result<Response> shorten(Call& call) {
    const Result<Created> created = create_from_body(call);
    if (!created) {
        return created.problem();
    }
    std::string url = call.request.scope.short_url(created->link.code);
    const std::string accept = ascii_lower(call.request.header("accept"));
    // Libraries such as axios list text/plain after JSON.
    if (accept.find("text/plain") < accept.find("application/json")) {
        return Response{200, "text/plain; charset=utf-8", std::move(url)};
    }
    return json_response(200, {{"url", url}, {"code", created->link.code}});
}

Result<Response> post_batch(Call& call) {
    const Result<Json> body = call.json();
    if (Refusal refusal = body ? check_object(*body, "", {"links"}) : body.problem()) {
        return *refusal;
    }
    const auto items = body->find("links");
    if (items == body->end() || !items->is_array()) {
        return field_problem("links", "must be a list of links");
    }
    if (items->size() > most_links_in_batch) {
        return field_problem("links", concat("holds ", items->size(), " links; the limit is ", most_links_in_batch),
                             Error::too_large);
    }
    if (static_cast<std::size_t>(std::count_if(items->begin(), items->end(), sets_password)) >
        most_passwords_in_batch) {
        return field_problem("links", concat("holds more than ", most_passwords_in_batch, " links with a password"),
                             Error::too_large);
    }
    Json results = Json::array();
    std::vector<Draft> drafts;
    for (const Json& item : *items) {
        Result<Draft> draft = read_repeatable_draft(call, item, concat(results.size()));
        results.push_back(draft ? Json() : problem_to_json(draft.problem()));
        if (draft) {
            drafts.push_back(std::move(*draft));
        }
    }
    const std::vector<Result<Created>> outcomes = call.links().create(std::move(drafts));
    auto outcome = outcomes.begin();
    for (Json& result : results) {
        if (result.is_null()) {
            result =
                *outcome ? link_to_json((*outcome)->link, call.request.scope) : problem_to_json(outcome->problem());
            ++outcome;
        }
    }
    return json_response(200, {{"results", std::move(results)}});
}

Result<Response> list_links(Call& call) {
    const Result<Form> query = call.query({"limit", "cursor", "q", "tag", "campaign", "owner"});
    const Result<std::int64_t> limit = query ? integer_parameter(*query, "limit", 50, 1, 1000) : query.problem();
    if (!limit) {
        return limit.problem();
    }
    const auto text = [&](std::string_view name) { return std::string(find_field(*query, name).value_or("")); };
    const std::optional<ListCursor> after = parse_cursor(text("cursor"));
    if (!after && !text("cursor").empty()) {
        return field_problem("cursor", "must be the next_cursor of an earlier page");
    }
    const LinkFilter filter{"", or_null(text("owner")), text("tag"), text("campaign"), text("q")};
    const Result<LinkPage> page = call.links().list(filter, after, static_cast<std::size_t>(*limit));
    if (!page) {
        return page.problem();
    }
    Json links = Json::array();
    for (const Link& link : page->links) {
        links.push_back(link_to_json(link, call.request.scope));
    }
    return json_response(
        200, {{"links", std::move(links)}, {"next_cursor", page->next ? Json(format_cursor(*page->next)) : Json()}});
}

Result<Response> get_link(Call& call) { return link_response(call, call.links().get(call.arguments[0])); }

Result<Response> patch_link(Call& call) {
    const Result<Json> fields = call.json();
    const Result<std::string> password_hash = fields ? hash_patched_password(*fields) : fields.problem();
    if (!password_hash) {
        return password_hash.problem();
    }
    const auto change = [&](Link& link) { return apply_patch(*fields, call.caller, link, *password_hash); };
    return link_response(call, call.links().edit(call.arguments[0], change));
}

Result<Response> delete_link(Call& call) {
    if (Refusal refusal = call.links().remove(call.arguments[0])) {
        return *refusal;
    }
    return Response{204};
}

}  // namespace

std::span<const Route> link_routes() {
    static constexpr std::array routes{
        Route{"POST", "v1/links", Needs::key_unless_anonymous, post_link},
        Route{"POST", "v1/batch", Needs::key, post_batch},
        Route{"GET", "v1/links", Needs::key, list_links},
        Route{"GET", "v1/links/{code}", Needs::key, get_link},
        Route{"PATCH", "v1/links/{code}", Needs::key, patch_link},
        Route{"DELETE", "v1/links/{code}", Needs::key, delete_link},
    };
    return routes;
}

const Route& shorten_route() {
    static constexpr Route route{"POST", "", Needs::key_unless_anonymous, shorten};
    return route;
}

}  // namespace shortlink
