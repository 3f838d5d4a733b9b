// A link's history, the events of all things, and deleting and undeleting links.
#include "api/rest/links/history_routes.hpp"

#include <array>
#include <nlohmann/json.hpp>

#include "api/formats/cursors.hpp"
#include "api/formats/link_json.hpp"
#include "api/rest/links/link_replies.hpp"
#include "api/rest/routes.hpp"

namespace shortlink {
namespace {

// `list` takes the cursor and the limit.
Result<Response> page_of_events(const Call& call, const auto& list) {
    const Result<Form> query = call.query({"limit", "cursor"});
    const Result<std::int64_t> limit = query.ok() ? integer_parameter(*query, "limit", 50, 1, 1000) : query.problem();
    const Result<std::optional<EventCursor>> after =
        limit.ok() ? cursor_parameter<EventCursor>(*query) : limit.problem();
    const Result<EventPage> page =
        after.ok() ? Result<EventPage>(list(*after, static_cast<std::size_t>(*limit))) : after.problem();
    if (!page.ok()) {
        return page.problem();
    }
    Json events = Json::array();
    for (const Event& event : page->events) {
        events.push_back(event_to_json(event));
    }
    return json_response(200, {{"events", std::move(events)}, {"next_cursor", cursor_to_json(page->next)}});
}

Result<Response> get_history(Call& call) {
    return page_of_events(call, [&](const std::optional<EventCursor>& after, std::size_t limit) {
        return call.links().history(call.arguments[0], after, limit);
    });
}

Result<Response> get_events(Call& call) {
    return page_of_events(call, [&](const std::optional<EventCursor>& after, std::size_t limit) {
        return call.links().all_events(after, limit);
    });
}

Result<Response> delete_link(Call& call) {
    const Result<Form> query = call.query({"erase", "free"});
    if (!query.ok()) {
        return query.problem();
    }
    const Result<std::vector<Refusal>> refusals =
        delete_links(call, {call.arguments[0]}, boolean_parameter(*query, "erase", false),
                     boolean_parameter(*query, "free", false), call.request.header("if-match"));
    return no_content_unless(refusals.ok() ? refusals->front() : refusals.problem());
}

Result<Response> undelete_link(Call& call) {
    const Result<Link> link = call.links().undelete(call.arguments[0]);
    if (!link.ok()) {
        return link.problem();
    }
    return link_response(call, *link);
}

Json deleted_link_to_json(const DeletedLink& deleted, const Scope& scope) {
    Json json = link_to_json(deleted.link, scope, {Availability::deleted});
    json["deleted_at"] = format_time(whole_seconds(deleted.deleted_at));
    json["restorable"] = deleted.is_whole();
    if (!deleted.is_whole()) {
        json["created_at"] = json["updated_at"] = nullptr;
    }
    return json;
}

}  // namespace

Result<Response> list_deleted_links(const Call& call, const LinkFilter& filter, const Form& query, std::size_t limit) {
    if (find_field(query, "sort").value_or("newest") != "newest") {
        return field_problem("sort", "must be newest for deleted links, which puts the latest deletion first");
    }
    const Result<std::optional<ListCursor>> after = cursor_parameter<ListCursor>(query);
    const Result<DeletedLinkPage> page = after.ok() ? call.links().list_kept(filter, *after, limit) : after.problem();
    if (!page.ok()) {
        return page.problem();
    }
    Json links = Json::array();
    for (const DeletedLink& deleted : page->links) {
        links.push_back(deleted_link_to_json(deleted, call.request.scope));
    }
    return json_response(200, {{"links", std::move(links)}, {"next_cursor", cursor_to_json(page->next)}});
}

Result<std::vector<Refusal>> delete_links(const Call& call, const std::vector<std::string>& codes,
                                          const Result<bool>& erases, const Result<bool>& frees,
                                          std::string_view if_match) {
    if (!erases.ok() || !frees.ok()) {
        return erases.ok() ? frees.problem() : erases.problem();
    }
    if (*frees && !call.caller.admin) {
        return field_problem("free", "can be set only by an admin", Error::forbidden);
    }
    if (*frees && !*erases) {
        return field_problem("free", R"(needs "erase" as well, since the code's next link must inherit nothing)");
    }
    Links links = call.links();
    links.expect_version(if_match);
    return *erases ? links.erase_all(codes, *frees) : links.remove_all(codes);
}

std::span<const Route> history_routes() {
    static constexpr std::array routes{
        Route{"GET", "v1/links/{code}/history", Needs::read, get_history},
        Route{"DELETE", "v1/links/{code}", Needs::write, delete_link},
        Route{"POST", "v1/links/{code}/undelete", Needs::write, undelete_link},
        Route{"GET", "v1/events", Needs::admin_read, get_events},
    };
    return routes;
}

}  // namespace shortlink
