// Creating, listing and editing links.
#include <algorithm>
#include <array>
#include <nlohmann/json.hpp>

#include "api/formats/cursors.hpp"
#include "api/formats/link_json.hpp"
#include "api/http/accept.hpp"
#include "api/http/cut_url.hpp"
#include "api/rest/idempotency.hpp"
#include "api/rest/links/history_routes.hpp"
#include "api/rest/links/link_replies.hpp"
#include "api/rest/parameters.hpp"
#include "api/rest/routes.hpp"
#include "core/fields/version.hpp"
#include "core/text/text.hpp"
#include "core/text/utf8.hpp"
#include "service/commit/receipts.hpp"

namespace shortlink {
namespace {

constexpr std::size_t most_links_in_batch = 1000;
// Each takes tens of milliseconds to hash.
constexpr std::size_t most_passwords_in_batch = 200;

// curl -d labels JSON as a form, so the first character decides.
Result<Json> read_link_body(const Call& call) {
    const std::string_view type = call.request.header("content-type");
    const std::string_view body = trim(call.request.body);
    if (body.starts_with('{') || body.starts_with('[') || (!body.empty() && contains(ascii_lower(type), "json"))) {
        return call.json();
    }
    const Result<Form> form = parse_form(type, call.request.body);
    Result<Json> fields = form.ok() ? form_to_json(*form) : form.problem();
    for (const std::string_view name : {"url", "expired_url"}) {
        if (const Refusal refusal =
                fields.ok() ? check_posted_url_is_whole(type, call.request.body, name) : Refusal()) {
            return *refusal;
        }
    }
    return fields;
}

Result<Draft> read_reusable_draft(const Call& call, const Json& fields) {
    return read_draft(fields, call.caller, [&](const Draft& read) { return call.links().password_salt_for(read); });
}

Result<Created> create_from_body(const Call& call, CreateRoute route) {
    const Result<Json> fields = read_link_body(call);
    Result<Draft> draft = fields.ok() ? read_reusable_draft(call, *fields) : fields.problem();
    const Result<Idempotency> idempotency = draft.ok() ? Idempotency::of(call, route, {&*fields, 1}) : draft.problem();
    if (!idempotency.ok()) {
        return idempotency.problem();
    }
    idempotency->mark(*draft, 0);
    return call.links().create(std::move(*draft));
}

Result<Response> post_link(Call& call) {
    const Result<Created> created = create_from_body(call, CreateRoute::links);
    if (!created.ok()) {
        return created.problem();
    }
    return written_link_response(call, created->reused ? 200 : 201, {&created->link});
}

Result<Response> shorten(Call& call) {
    const Result<Created> created = create_from_body(call, CreateRoute::shorten);
    if (!created.ok()) {
        return created.problem();
    }
    std::string url = call.request.scope.short_url(created->link.code);
    if (prefers_plain_text(call.request.header("accept"))) {
        return Response{200, "text/plain; charset=utf-8", std::move(url)};
    }
    return json_response(200, {{"url", url}, {"code", created->link.code}});
}

Result<Response> post_batch(Call& call) {
    const Result<Json> body = call.json();
    if (Refusal refusal = body.ok() ? check_object(*body, "", {"links"}) : body.problem()) {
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
    const Result<Idempotency> idempotency =
        Idempotency::of(call, CreateRoute::batch, items->get_ref<const Json::array_t&>());
    if (!idempotency.ok()) {
        return idempotency.problem();
    }
    Json results = Json::array();
    std::vector<Draft> drafts;
    for (const Json& item : *items) {
        Result<Draft> draft = read_reusable_draft(call, item);
        results.push_back(draft.ok() ? Json() : problem_to_json(draft.problem()));
        if (draft.ok()) {
            idempotency->mark(*draft, results.size() - 1);
            drafts.push_back(std::move(*draft));
        }
    }
    const std::vector<Result<Created>> outcomes = call.links().create(std::move(drafts));
    for (const Result<Created>& outcome : outcomes) {
        if (!outcome.ok() && is_misused_key(outcome.problem())) {
            return outcome.problem();
        }
    }
    std::vector<WrittenLink> written;
    auto outcome = outcomes.begin();
    for (Json& result : results) {
        if (!result.is_null()) {
            continue;
        }
        if (outcome->ok()) {
            written.push_back({&(*outcome)->link});
        } else {
            result = problem_to_json(outcome->problem());
        }
        ++outcome;
    }
    fill_results(results, written_links_to_json(call, written));
    return json_response(200, {{"results", std::move(results)}});
}

template <typename Page>
Result<Response> page_of_links(const Call& call, const Result<Page>& page) {
    if (!page.ok()) {
        return page.problem();
    }
    Json links = links_to_json(call, page->links);
    return json_response(200, {{"links", std::move(links)}, {"next_cursor", cursor_to_json(page->next)}});
}

Result<Response> list_links(Call& call) {
    const Result<Form> query =
        call.query({"limit", "cursor", "q", "tag", "campaign", "channel", "external_id", "owner", "sort", "deleted"});
    const Result<std::int64_t> limit = query.ok() ? integer_parameter(*query, "limit", 50, 1, 1000) : query.problem();
    if (!limit.ok()) {
        return limit.problem();
    }
    const auto size = static_cast<std::size_t>(*limit);
    LinkFilter filter = read_link_filter(*query);
    if (const Result<bool> deleted = boolean_parameter(*query, "deleted", false); !deleted.ok() || *deleted) {
        return deleted.ok() ? list_deleted_links(call, filter, *query, size) : deleted.problem();
    }
    const std::string_view sort = find_field(*query, "sort").value_or("newest");
    if (sort == "clicks") {
        const Result<std::optional<RankCursor>> after = cursor_parameter<RankCursor>(*query);
        return after.ok() ? page_of_links(call, call.stats().most_clicked(filter, *after, size)) : after.problem();
    }
    if (sort != "newest" && sort != "oldest") {
        return field_problem("sort", "must be newest, oldest or clicks");
    }
    filter.oldest_first = sort == "oldest";
    const Result<std::optional<ListCursor>> after = cursor_parameter<ListCursor>(*query);
    return after.ok() ? page_of_links(call, call.links().list(filter, *after, size)) : after.problem();
}

Result<Response> get_link(Call& call) {
    const Result<Link> link = call.links().get(call.arguments[0]);
    return link.ok() ? Result<Response>(link_response(call, *link)) : link.problem();
}

Result<Response> patch_link(Call& call) {
    const Result<Json> fields = call.json();
    const Result<std::string> password_hash = fields.ok() ? hash_patched_password(*fields) : fields.problem();
    if (!password_hash.ok()) {
        return password_hash.problem();
    }
    const std::string_view if_match = call.request.header("if-match");
    // A rename to the code that it has is no edit, and so leaves `updated_at` alone.
    if (*fields == Json{{"code", call.arguments[0]}}) {
        const Result<Link> link = call.links().get(call.arguments[0]);
        Refusal refusal = link.ok() ? authorize(call.caller, Needs::write, link->owner) : link.problem();
        refusal = refusal ? refusal : check_version(*link, if_match);
        return refusal ? Result<Response>(*refusal) : link_response(call, *link);
    }
    Links links = call.links();
    links.expect_version(if_match);
    Link before;
    const Result<Link> edited = links.edit(call.arguments[0], [&](Link& link) {
        before = link;
        return apply_patch(*fields, call.caller, link, *password_hash);
    });
    return edited.ok() ? Result<Response>(written_link_response(call, 200, {&*edited, &before})) : edited.problem();
}

}  // namespace

std::span<const Route> link_routes() {
    static constexpr std::array routes{
        Route{"POST", "v1/links", Needs::create_or_anonymous, post_link},
        Route{"POST", "v1/batch", Needs::create, post_batch},
        Route{"GET", "v1/links", Needs::read, list_links},
        Route{"GET", "v1/links/{code}", Needs::read, get_link},
        Route{"PATCH", "v1/links/{code}", Needs::write, patch_link},
    };
    return routes;
}

std::span<const Route> create_routes() {
    static constexpr std::array routes{Route{"POST", "", Needs::create_or_anonymous, shorten}};
    return routes;
}

}  // namespace shortlink
