#include "api/formats/link_json.hpp"

#include <nlohmann/json.hpp>

#include "core/base/password.hpp"
#include "core/fields/field_json.hpp"
#include "core/text/text.hpp"

namespace shortlink {
namespace {

const LinkField* find_settable_field(std::string_view name) {
    const LinkField* field = find_link_field(name);
    return field != nullptr && field->settable != Settable::never ? field : nullptr;
}

// Whether a form's text is the value's JSON, and not a string.
bool is_literal_in_forms(FieldType type) {
    return type == FieldType::count || type == FieldType::limit || type == FieldType::yes_or_no ||
           type == FieldType::nested;
}

Refusal set_fields(const Json& fields, const Caller& caller, bool creating, Draft& draft) {
    if (!fields.is_object()) {
        return Problem{Error::invalid_request, "a link must be a JSON object"};
    }
    const auto is_given = [&](const char* name) { return fields.contains(name) && !fields[name].is_null(); };
    if (is_given("expires_at") && is_given("expires_in")) {
        return field_problem("expires_in", R"(cannot be given together with "expires_at")")
            .because("excluded_by", {{"other", "expires_at"}});
    }
    for (const auto& [name, value] : fields.get_ref<const Json::object_t&>()) {
        const LinkField* field = find_settable_field(name);
        if (field == nullptr) {
            return field_problem(name, "is not a field that can be set").because("unknown_field");
        }
        if (value.is_null() && (creating || (name == "expires_in" && is_given("expires_at")))) {
            continue;
        }
        if (!creating && !field->is_editable()) {
            return field_problem(name, "cannot be changed once the link exists").because("unchangeable");
        }
        if (field->settable == Settable::on_creation_by_admin && !caller.admin) {
            return field_problem(name, "can be set only by an admin", Error::forbidden).because("only_for_admins");
        }
        if (Refusal refusal = field_from_json(*field, value, draft)) {
            return refusal;
        }
    }
    return {};
}

// `also` says which fields are wanted besides those that both replies and exports have.
Json shown_fields(const Link& link, const LinkContext& context, Shown also) {
    Json json;
    for (const LinkField& field : link_fields()) {
        if (field.shown == Shown::in_replies || field.shown == also) {
            json[std::string(field.name)] = field_to_json(field, link, context);
        }
    }
    if (link.state == LinkState::damaged) {
        json["damage"] = link.damage;
    }
    return json;
}

// A form names a member of an object as `utm.source` or `utm[source]`. The second is empty for any other name.
std::pair<std::string, std::string> field_and_part(std::string_view name) {
    const std::size_t mark = name.find(name.ends_with(']') ? '[' : '.');
    const LinkField* field = find_settable_field(name.substr(0, mark));
    if (mark == std::string_view::npos || field == nullptr || field->parts.empty()) {
        return {std::string(name.substr(0, name.size() - (name.ends_with("[]") ? 2 : 0))), ""};
    }
    name.remove_suffix(name.ends_with(']') ? 1 : 0);
    return {std::string(field->name), std::string(name.substr(mark + 1))};
}

}  // namespace

Json link_to_json(const Link& link, const Scope& scope, const Standing& standing) {
    return shown_fields(link, {scope.short_url(link.code), standing}, Shown::only_in_replies);
}

Json exported_fields(const Link& link, const Scope& scope) {
    return shown_fields(link, {scope.short_url(link.code)}, Shown::in_exports);
}

bool sets_password(const Json& fields) { return fields.contains("password") && !fields["password"].is_null(); }

Result<Draft> read_draft(const Json& fields, const Caller& caller,
                         const std::function<std::string(const Draft&)>& salt_for) {
    Draft draft;
    if (Refusal refusal = set_fields(fields, caller, true, draft)) {
        return *refusal;
    }
    if (draft.link.url.empty()) {
        return field_problem("url", "is required", Error::invalid_url).because("required");
    }
    // An existing link would have neither.
    if (draft.link.imported_clicks > 0 || draft.link.created_at != PreciseTime()) {
        draft.reuse = Reuse::never;
    }
    if (sets_password(fields)) {
        draft.link.password_hash =
            hash_password(fields["password"].get<std::string>(), salt_for ? salt_for(draft) : std::string());
    }
    return draft;
}

Result<std::string> hash_patched_password(const Json& fields) {
    if (!sets_password(fields)) {
        return std::string();
    }
    const Result<std::string> password = read_link_password(fields["password"]);
    return password.ok() ? hash_password(*password) : password;
}

Refusal apply_patch(const Json& fields, const Caller& caller, Link& link, std::string_view password_hash) {
    if (sets_password(fields) && password_hash.empty()) {
        return field_problem("password", "cannot be set through this route");
    }
    Draft draft{link};
    Refusal refusal = set_fields(fields, caller, false, draft);
    link = std::move(draft.link);
    if (sets_password(fields)) {
        link.password_hash = password_hash;
    }
    // Links has the last word on this. It could not tell by itself, if the link is disabled already.
    link.taken_down = link.taken_down || (!refusal && caller.admin && fields.value("enabled", Json()) == false);
    return refusal;
}

Result<Json> form_to_json(const Form& form) {
    Json json = Json::object();
    for (const auto& [sent_name, value] : form) {
        const auto [name, part] = field_and_part(sent_name);
        const LinkField* field = find_settable_field(name);
        // Such a name is a whole body with its quotes mangled, which may hold a password.
        if (name.find_first_of("{\":") != std::string::npos) {
            return Problem{Error::invalid_request, "the body is neither JSON nor a form; check its quoting"};
        }
        if (field == nullptr) {
            return field_problem(name, "is not a field that can be set; in a form, a URL's & must be written %26")
                .because("unknown_field");
        }
        if (value.empty()) {
            continue;
        }
        if (field->type == FieldType::list) {
            for (const std::string_view item : split(value, ',')) {
                json[name].push_back(item);
            }
        } else if (!part.empty() && (!json.contains(name) || (json[name].is_object() && !json[name].contains(part)))) {
            json[name][part] = value;
        } else if (json.contains(name)) {
            return field_problem(sent_name, "is given twice").because("given_twice");
        } else if (is_literal_in_forms(field->type)) {
            // "on" is what a ticked checkbox sends. Text that is no JSON is left for the field to refuse.
            Result<Json> parsed = parse_json(value == "on" ? "true" : value);
            json[name] = parsed.ok() ? std::move(*parsed) : Json(value);
        } else {
            json[name] = value;
        }
    }
    return json;
}

}  // namespace shortlink
