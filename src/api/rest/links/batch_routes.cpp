// Editing and deleting many links at once.
#include <algorithm>
#include <array>
#include <map>
#include <nlohmann/json.hpp>

#include "api/formats/link_json.hpp"
#include "api/rest/links/history_routes.hpp"
#include "api/rest/links/link_replies.hpp"
#include "api/rest/routes.hpp"
#include "core/fields/field_json.hpp"
#include "core/text/text.hpp"

namespace shortlink {
namespace {

constexpr std::size_t most_codes_in_batch = 1000;

Result<std::vector<std::string>> read_batch_codes(const Json& body) {
    const auto codes = body.find("codes");
    if (codes == body.end() || !codes->is_array() ||
        !std::all_of(codes->begin(), codes->end(), [](const Json& code) { return code.is_string(); })) {
        return field_problem("codes", "must be a list of strings");
    }
    if (codes->size() > most_codes_in_batch) {
        return field_problem("codes", concat("holds ", codes->size(), " codes; the limit is ", most_codes_in_batch),
                             Error::too_large);
    }
    return codes->get<std::vector<std::string>>();
}

// By the rules for a link's own tags.
Result<std::vector<std::string>> read_batch_tags(const Json& body, std::string_view name) {
    Draft draft;
    const Refusal refusal = field_from_json(*find_link_field("tags"), body.value(std::string(name), Json()), draft);
    if (refusal) {
        return field_problem(name, concat("is no list of tags: ", refusal->detail));
    }
    return std::move(draft.link.tags);
}

// What is done to each link of the batch.
struct BatchEdit {
    Json fields;
    std::string password_hash{};
    std::vector<std::string> added_tags{};
    std::vector<std::string> removed_tags{};

    Refusal apply(const Caller& caller, Link& link) const {
        Refusal refusal = apply_patch(fields, caller, link, password_hash);
        if (refusal || (added_tags.empty() && removed_tags.empty())) {
            return refusal;
        }
        std::vector<std::string> tags = link.tags;
        std::erase_if(tags, [&](const std::string& tag) { return std::ranges::count(removed_tags, tag) > 0; });
        std::ranges::copy_if(added_tags, std::back_inserter(tags),
                             [&](const std::string& tag) { return std::ranges::count(tags, tag) == 0; });
        return apply_patch({{"tags", tags}}, caller, link);
    }
};

Result<BatchEdit> read_batch_edit(const Json& body) {
    BatchEdit edit{body.value("set", Json())};
    if (edit.fields.is_null()) {
        edit.fields = Json::object();
    }
    if (!edit.fields.is_object()) {
        return field_problem("set", "must be an object with fields of a link");
    }
    if (edit.fields.contains("code")) {
        return field_problem("code", "cannot be set in a batch; rename one link at a time");
    }
    for (const Refusal& refusal : {assign(edit.added_tags, read_batch_tags(body, "add_tags")),
                                   assign(edit.removed_tags, read_batch_tags(body, "remove_tags")),
                                   assign(edit.password_hash, hash_patched_password(edit.fields))}) {
        if (refusal) {
            return *refusal;
        }
    }
    if (edit.fields.empty() && edit.added_tags.empty() && edit.removed_tags.empty()) {
        return Problem{Error::invalid_request, R"(say what to change, with "set", "add_tags" or "remove_tags")"};
    }
    return edit;
}

Result<Response> post_batch_edit(Call& call) {
    const Result<Json> body = call.json();
    if (Refusal refusal =
            body.ok() ? check_object(*body, "", {"codes", "set", "add_tags", "remove_tags"}) : body.problem()) {
        return *refusal;
    }
    const Result<std::vector<std::string>> codes = read_batch_codes(*body);
    const Result<BatchEdit> edit = codes.ok() ? read_batch_edit(*body) : codes.problem();
    if (!edit.ok()) {
        return edit.problem();
    }
    std::map<std::string, Link> before;
    const std::vector<Result<Link>> edited = call.links().edit_all(*codes, [&](Link& link) {
        before.try_emplace(link.code, link);
        return edit->apply(call.caller, link);
    });
    Json results = Json::array();
    std::vector<WrittenLink> written;
    for (const Result<Link>& link : edited) {
        results.push_back(link.ok() ? Json() : problem_to_json(link.problem()));
        if (link.ok()) {
            written.push_back({&*link, &before.at(link->code)});
        }
    }
    fill_results(results, written_links_to_json(call, written));
    return json_response(200, {{"results", std::move(results)}});
}

Result<Response> post_batch_delete(Call& call) {
    const Result<Json> body = call.json();
    if (Refusal refusal = body.ok() ? check_object(*body, "", {"codes", "erase", "free"}) : body.problem()) {
        return *refusal;
    }
    const Result<std::vector<std::string>> codes = read_batch_codes(*body);
    if (!codes.ok()) {
        return codes.problem();
    }
    const auto flag = [&](const char* name) { return read_boolean(body->value(name, Json(false)), name); };
    const Result<std::vector<Refusal>> refusals = delete_links(call, *codes, flag("erase"), flag("free"));
    if (!refusals.ok()) {
        return refusals.problem();
    }
    Json results = Json::array();
    for (const Refusal& refusal : *refusals) {
        results.push_back(refusal ? problem_to_json(*refusal)
                                  : Json{{"code", (*codes)[results.size()]}, {"deleted", true}});
    }
    return json_response(200, {{"results", std::move(results)}});
}

}  // namespace

std::span<const Route> batch_routes() {
    static constexpr std::array routes{
        Route{"POST", "v1/batch/edit", Needs::write, post_batch_edit},
        Route{"POST", "v1/batch/delete", Needs::write, post_batch_delete},
    };
    return routes;
}

}  // namespace shortlink
