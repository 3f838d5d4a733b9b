#include "api/rest/accounts/owner_calls.hpp"

#include <algorithm>
#include <nlohmann/json.hpp>

#include "api/formats/account_json.hpp"
#include "core/text/utf8.hpp"

namespace shortlink {

Result<Response> owner_response(int status, const Result<OwnerSummary>& owner) {
    return owner.ok() ? Result<Response>(json_response(status, owner_to_json(*owner))) : owner.problem();
}

Result<Response> page_of_owners(const Call& call, const char* name, const ListOwners& list) {
    const Result<Form> query = call.query({"limit", "cursor", "q"});
    const Result<std::int64_t> asked = query.ok() ? integer_parameter(*query, "limit", 100, 1, 1000) : query.problem();
    if (!asked.ok()) {
        return asked.problem();
    }
    const auto limit = static_cast<std::size_t>(*asked);
    // One more than the page holds shows whether there is a next page.
    const std::vector<OwnerSummary> owners =
        list(text_parameter(*query, "cursor"), std::string(trim(text_parameter(*query, "q"))), limit + 1);
    Json page = Json::array();
    for (const OwnerSummary& owner : std::span(owners).first(std::min(owners.size(), limit))) {
        page.push_back(owner_to_json(owner));
    }
    const Json next = owners.size() > limit ? page.back()["name"] : Json();
    return json_response(200, {{name, std::move(page)}, {"next_cursor", next}});
}

Result<Json> read_owner_patch(const Call& call) {
    Result<Json> fields = call.json();
    if (fields.ok() && fields->contains("name") && (*fields)["name"] != call.arguments[0]) {
        return field_problem("name", "cannot be changed");
    }
    return fields;
}

Result<LinkFate> read_link_fate(const Call& call) {
    const Result<Form> query = call.query({"links", "links_to"});
    if (!query.ok()) {
        return query.problem();
    }
    const std::string word = text_parameter(*query, "links");
    if (const std::optional<std::string> heir = optional_parameter(*query, "links_to")) {
        return word.empty() ? Result<LinkFate>({LinkFate::Kind::handed_over, *heir})
                            : field_problem("links", R"(cannot be given together with "links_to")");
    }
    if (word == "keep" || word == "delete") {
        return LinkFate{word == "keep" ? LinkFate::Kind::kept : LinkFate::Kind::deleted};
    }
    return word.empty() ? Result<LinkFate>(LinkFate()) : field_problem("links", "must be keep or delete");
}

Result<Response> removal_response(const Result<LinksLeft>& left) {
    if (left.ok() && left->count > 0) {
        return json_response(202, {{"links_left", left->count}});
    }
    return no_content_unless(left.ok() ? Refusal() : left.problem());
}

}  // namespace shortlink
