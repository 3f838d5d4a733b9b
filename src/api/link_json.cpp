#include "api/link_json.hpp"

#include <algorithm>
#include <array>
#include <nlohmann/json.hpp>

#include "core/password.hpp"
#include "core/rules_json.hpp"

namespace shortlink {
namespace {

constexpr std::int64_t most_clicks = (std::int64_t{1} << 53) - 1;  // What JavaScript's numbers hold.
constexpr std::size_t longest_title = 2000;
constexpr std::size_t longest_label = 255;
constexpr std::size_t most_tags = 50;
constexpr std::size_t most_viewers = 200;

using Name = std::string_view;

// Null puts back the default.
template <typename Target, typename Read>
Refusal assign_or_clear(Target& target, const Json& value, Read read) {
    if (value.is_null()) {
        target = {};
        return {};
    }
    return assign(target, read());
}

template <std::string LinkOptions::*Member>
Refusal set_url(const Json& value, Name name, Draft& draft) {
    return assign_or_clear(draft.link.*Member, value, [&] { return read_string(value, name); });
}

template <std::string LinkOptions::*Member>
Refusal set_label(const Json& value, Name name, Draft& draft) {
    return assign_or_clear(draft.link.*Member, value, [&] { return read_line(value, name, longest_label); });
}

template <std::optional<Time> LinkOptions::*Member>
Refusal set_time(const Json& value, Name name, Draft& draft) {
    return assign_or_clear(draft.link.*Member, value, [&] { return read_time(value, name); });
}

// Titles are often copied from pages, so they keep their line breaks and tabs. The copy is only for the check.
Refusal set_title(const Json& value, Name name, Draft& draft) {
    Refusal refusal = assign_or_clear(draft.link.title, value, [&] { return read_string(value, name); });
    if (refusal) {
        return refusal;
    }
    std::string flat = draft.link.title;
    std::replace_if(
        flat.begin(), flat.end(), [](char c) { return c == '\n' || c == '\r' || c == '\t'; }, ' ');
    return assign(flat, read_line(flat, name, longest_title));
}

Refusal set_tags(const Json& value, Name name, Draft& draft) {
    return assign_or_clear(draft.link.tags, value, [&] { return read_lines(value, name, most_tags, longest_label); });
}

Refusal set_viewers(const Json& value, Name name, Draft& draft) {
    return assign_or_clear(draft.link.viewers, value,
                           [&] { return read_lines(value, name, most_viewers, longest_label); });
}

Refusal set_rules(const Json& value, Name /*name*/, Draft& draft) {
    return assign_or_clear(draft.link.rules, value, [&] { return read_rules(value); });
}

Refusal set_redirect_status(const Json& value, Name name, Draft& draft) {
    const Result<std::int64_t> status = read_integer(value, name, 300, 399);
    if (!value.is_null() && !(status && is_redirect_status(*status))) {
        return field_problem(name, "must be 301, 302, 307 or 308");
    }
    draft.link.redirect_status = status ? static_cast<int>(*status) : 0;
    return {};
}

Refusal set_enabled(const Json& value, Name name, Draft& draft) {
    bool enabled = true;
    Refusal refusal = value.is_null() ? Refusal() : assign(enabled, read_boolean(value, name));
    draft.link.state = enabled ? LinkState::enabled : LinkState::disabled;
    return refusal;
}

Refusal set_forward_query(const Json& value, Name name, Draft& draft) {
    return assign_or_clear(draft.link.forward_query, value, [&] { return read_boolean(value, name); });
}

Refusal set_expires_in(const Json& value, Name name, Draft& draft) {
    return assign_or_clear(draft.link.expires_at, value, [&]() -> Result<Time> {
        const Time now = current_time();
        const Result<std::int64_t> seconds = read_integer(value, name, 1, (latest_time - now).count());
        draft.expires_in = seconds ? *seconds : 0;
        return seconds ? Result<Time>(now + std::chrono::seconds(*seconds)) : seconds.problem();
    });
}

Refusal set_max_clicks(const Json& value, Name name, Draft& draft) {
    return assign_or_clear(draft.link.max_clicks, value, [&] { return read_integer(value, name, 1, most_clicks); });
}

Result<std::string> read_link_password(const Json& value) {
    Result<std::string> password = read_line(value, "password", longest_password);
    if (password && (password->empty() || password->size() > longest_password)) {
        return field_problem("password", concat("must have 1 to ", longest_password, " bytes; null means no password"));
    }
    return password;
}

// The new hash is set once all fields have proved right.
Refusal check_link_password(const Json& value, Name /*name*/, Draft& draft) {
    draft.link.password_hash.clear();
    std::string password;
    return assign_or_clear(password, value, [&] { return read_link_password(value); });
}

Refusal set_code(const Json& value, Name name, Draft& draft) {
    if (value.is_string() && value.get_ref<const std::string&>().empty()) {
        return field_problem(name, "is empty; leave it out to have one generated", Error::invalid_code);
    }
    return assign(draft.link.code, read_string(value, name));
}

Refusal set_code_length(const Json& value, Name name, Draft& draft) {
    return assign(draft.code_length, read_integer(value, name, 1, longest_code));
}

Refusal set_generator(const Json& value, Name name, Draft& draft) {
    draft.generator = parse_generator(value.is_string() ? value.get<std::string>() : "");
    return draft.generator ? Refusal() : field_problem(name, "must be random, sequence, hash or snowflake");
}

Refusal set_reuse(const Json& value, Name name, Draft& draft) {
    bool reuse = true;
    Refusal refusal = assign(reuse, read_boolean(value, name));
    draft.reuse = reuse ? Reuse::same_settings : Reuse::never;
    return refusal;
}

Refusal set_clicks(const Json& value, Name name, Draft& draft) {
    Refusal refusal = assign(draft.link.imported_clicks, read_integer(value, name, 0, most_clicks));
    draft.link.spent_clicks = draft.link.imported_clicks;
    return refusal;
}

Refusal set_created_at(const Json& value, Name name, Draft& draft) {
    Refusal refusal = assign(draft.link.created_at, read_time(value, name));
    // Zero would mean "now".
    draft.link.created_at = std::max(draft.link.created_at, PreciseTime(std::chrono::microseconds(1)));
    return refusal;
}

enum class Settable { always, on_creation, on_creation_by_admin };
// How a form's text becomes the field's JSON value.
enum class InForm { text, literal, list };

struct LinkField {
    Name name;
    Refusal (*set)(const Json&, Name, Draft&);
    InForm in_form = InForm::text;
    Settable settable = Settable::always;
};

constexpr std::array link_fields{
    LinkField{"url", set_url<&Link::url>},
    LinkField{"title", set_title},
    LinkField{"tags", set_tags, InForm::list},
    LinkField{"campaign", set_label<&Link::campaign>},
    LinkField{"channel", set_label<&Link::channel>},
    LinkField{"redirect_status", set_redirect_status, InForm::literal},
    LinkField{"enabled", set_enabled, InForm::literal},
    LinkField{"forward_query", set_forward_query, InForm::literal},
    LinkField{"starts_at", set_time<&Link::starts_at>},
    LinkField{"expires_at", set_time<&Link::expires_at>},
    LinkField{"expires_in", set_expires_in, InForm::literal},
    LinkField{"expired_url", set_url<&Link::expired_url>},
    LinkField{"max_clicks", set_max_clicks, InForm::literal},
    LinkField{"password", check_link_password},
    LinkField{"viewers", set_viewers, InForm::list},
    LinkField{"rules", set_rules, InForm::literal},
    LinkField{"code", set_code, InForm::text, Settable::on_creation},
    LinkField{"code_length", set_code_length, InForm::literal, Settable::on_creation},
    LinkField{"generator", set_generator, InForm::text, Settable::on_creation},
    LinkField{"reuse", set_reuse, InForm::literal, Settable::on_creation},
    LinkField{"clicks", set_clicks, InForm::literal, Settable::on_creation_by_admin},
    LinkField{"created_at", set_created_at, InForm::text, Settable::on_creation_by_admin},
};

const LinkField* find_link_field(Name name) {
    const auto* found =
        std::find_if(link_fields.begin(), link_fields.end(), [&](const LinkField& f) { return f.name == name; });
    return found == link_fields.end() ? nullptr : found;
}

Refusal set_fields(const Json& fields, const Caller& caller, bool creating, Draft& draft) {
    if (!fields.is_object()) {
        return Problem{Error::invalid_request, "a link must be a JSON object"};
    }
    const auto is_given = [&](const char* name) { return fields.contains(name) && !fields[name].is_null(); };
    if (is_given("expires_at") && is_given("expires_in")) {
        return field_problem("expires_in", R"(cannot be given together with "expires_at")");
    }
    for (const auto& [name, value] : fields.get_ref<const Json::object_t&>()) {
        const LinkField* field = find_link_field(name);
        if (field == nullptr) {
            return field_problem(name, "is not a field that can be set");
        }
        if (value.is_null() && (creating || (name == "expires_in" && is_given("expires_at")))) {
            continue;
        }
        if (!creating && field->settable != Settable::always) {
            return field_problem(name, "cannot be changed once the link exists");
        }
        if (field->settable == Settable::on_creation_by_admin && !caller.admin) {
            return field_problem(name, "can be set only by an admin", Error::forbidden);
        }
        if (Refusal refusal = field->set(value, name, draft)) {
            return refusal;
        }
    }
    return {};
}

Json null_if_zero(std::int64_t number) { return number == 0 ? Json() : Json(number); }
Json null_if_unset(std::optional<Time> time) { return time ? Json(format_time(*time)) : Json(); }

}  // namespace

Json link_to_json(const Link& link, const Scope& scope) {
    Json json;
    json["code"] = link.code;
    json["short_url"] = scope.short_url(link.code);
    json["url"] = link.url;
    json["owner"] = null_if_empty(link.owner);
    json["title"] = null_if_empty(link.title);
    json["tags"] = link.tags;
    json["campaign"] = null_if_empty(link.campaign);
    json["channel"] = null_if_empty(link.channel);
    json["redirect_status"] = null_if_zero(link.redirect_status);
    json["enabled"] = link.state == LinkState::enabled;
    json["forward_query"] = link.forward_query;
    json["starts_at"] = null_if_unset(link.starts_at);
    json["expires_at"] = null_if_unset(link.expires_at);
    json["expired_url"] = null_if_empty(link.expired_url);
    json["max_clicks"] = null_if_zero(link.max_clicks);
    json["has_password"] = !link.password_hash.empty();
    json["viewers"] = link.viewers;
    json["rules"] = rules_to_json(link.rules);
    json["clicks"] = link.clicks();
    json["created_at"] = format_time(whole_seconds(link.created_at));
    json["updated_at"] = format_time(link.updated_at);
    return json;
}

bool sets_password(const Json& fields) { return fields.contains("password") && !fields["password"].is_null(); }

Result<Draft> read_draft(const Json& fields, const Caller& caller,
                         const std::function<std::string(const Draft&)>& salt_for) {
    Draft draft;
    if (Refusal refusal = set_fields(fields, caller, true, draft)) {
        return *refusal;
    }
    if (draft.link.url.empty()) {
        return field_problem("url", "is required", Error::invalid_url);
    }
    // An existing link would have neither.
    if (!fields.contains("reuse") && (draft.link.imported_clicks > 0 || draft.link.created_at != PreciseTime())) {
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
    return password ? hash_password(*password) : password;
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
    return refusal;
}

Result<Json> form_to_json(const Form& form) {
    Json json = Json::object();
    for (const auto& [sent_name, value] : form) {
        const std::string name = sent_name.substr(0, sent_name.size() - (sent_name.ends_with("[]") ? 2 : 0));
        const LinkField* field = find_link_field(name);
        // Such a name is a whole body with its quotes mangled, which may hold a password.
        if (name.find_first_of("{\":") != std::string::npos) {
            return Problem{Error::invalid_request, "the body is neither JSON nor a form; check its quoting"};
        }
        if (field == nullptr) {
            return field_problem(name, "is not a field that can be set; in a form, a URL's & must be written %26");
        }
        if (value.empty()) {
            continue;
        }
        if (field->in_form == InForm::list) {
            for (const std::string_view item : split(value, ',')) {
                json[name].push_back(item);
            }
        } else if (json.contains(name)) {
            return field_problem(name, "is given twice");
        } else if (field->in_form == InForm::literal) {
            // "on" is what a ticked checkbox sends. Text that is no JSON is left for the field to refuse.
            Result<Json> parsed = parse_json(value == "on" ? "true" : value);
            json[name] = parsed ? std::move(*parsed) : Json(value);
        } else {
            json[name] = value;
        }
    }
    return json;
}

}  // namespace shortlink
