#include "core/fields/special_fields.hpp"

#include <algorithm>
#include <nlohmann/json.hpp>

#include "core/fields/field_json.hpp"
#include "core/fields/reason_json.hpp"
#include "core/fields/utm.hpp"
#include "core/text/utf8.hpp"

namespace shortlink {

Refusal set_code(const Json& value, std::string_view name, Draft& draft) {
    if (value.is_string() && value.get_ref<const std::string&>().empty()) {
        return field_problem(name, "is empty; leave it out to have one generated", Error::invalid_code)
            .because("required");
    }
    return assign(draft.link.code, read_string(value, name));
}

Refusal set_redirect_status(const Json& value, std::string_view name, Draft& draft) {
    const Result<std::int64_t> status = read_integer(value, name, 300, 399);
    if (!value.is_null() && !(status.ok() && is_redirect_status(*status))) {
        return field_problem(name, "must be 301, 302, 307 or 308")
            .because("not_a_choice", {{"choices", "301, 302, 307, 308"}});
    }
    draft.link.redirect_status = status.ok() ? static_cast<int>(*status) : 0;
    return {};
}

Refusal set_enabled(const Json& value, std::string_view name, Draft& draft) {
    bool enabled = true;
    Refusal refusal = value.is_null() ? Refusal() : assign(enabled, read_boolean(value, name));
    draft.link.state = enabled ? LinkState::enabled : LinkState::disabled;
    return refusal;
}

Refusal set_expires_in(const Json& value, std::string_view name, Draft& draft) {
    if (value.is_null()) {
        draft.link.expires_at.reset();
        return {};
    }
    const Time now = current_time();
    Refusal refusal = assign(draft.expires_in, read_integer(value, name, 1, (latest_time - now).count()));
    if (!refusal) {
        draft.link.expires_at = now + std::chrono::seconds(draft.expires_in);
    }
    return refusal;
}

// Hashing is slow, so the new hash is set only once all fields have proved right.
Refusal check_link_password(const Json& value, std::string_view /*name*/, Draft& draft) {
    draft.link.password_hash.clear();
    std::string password;
    return value.is_null() ? Refusal() : assign(password, read_link_password(value));
}

Refusal set_clicks(const Json& value, std::string_view name, Draft& draft) {
    Refusal refusal = assign(draft.link.imported_clicks, read_integer(value, name, 0, highest_count));
    draft.link.spent_clicks = draft.link.imported_clicks;
    return refusal;
}

Refusal set_created_at(const Json& value, std::string_view name, Draft& draft) {
    Refusal refusal = assign(draft.link.created_at, read_time(value, name));
    // Zero would mean "now".
    draft.link.created_at = std::max(draft.link.created_at, PreciseTime(std::chrono::microseconds(1)));
    return refusal;
}

Refusal set_code_length(const Json& value, std::string_view name, Draft& draft) {
    return assign(draft.code_length, read_integer(value, name, 1, longest_code));
}

Refusal set_generator(const Json& value, std::string_view name, Draft& draft) {
    draft.generator = parse_generator(value.is_string() ? value.get<std::string>() : "");
    return draft.generator ? Refusal()
                           : field_problem(name, "must be random, sequence, hash or snowflake")
                                 .because("not_a_choice", {{"choices", "random, sequence, hash, snowflake"}});
}

Refusal set_reuse(const Json& value, std::string_view name, Draft& draft) {
    bool reuse = true;
    Refusal refusal = assign(reuse, read_boolean(value, name));
    draft.reuse = reuse ? Reuse::same_settings : Reuse::never;
    return refusal;
}

// A request's fields are read in the order of their names, so `url` has been read by now.
Refusal set_utm(const Json& value, std::string_view /*name*/, Draft& draft) {
    return value.is_null() || trim(draft.link.url).empty() ? Refusal()
                                                           : assign(draft.link.url, with_utm(draft.link.url, value));
}

Json get_short_url(const Link& /*link*/, const LinkContext& context) { return context.short_url; }
Json get_has_password(const Link& link, const LinkContext& /*context*/) { return !link.password_hash.empty(); }
Json get_clicks(const Link& link, const LinkContext& /*context*/) { return link.clicks(); }
Json get_state(const Link& /*link*/, const LinkContext& context) { return name_of(context.standing.state); }

Json get_state_cause(const Link& /*link*/, const LinkContext& context) {
    Json cause;
    add_reason(cause, "reason", context.standing.cause);
    return cause;
}

Json get_clicks_left(const Link& link, const LinkContext& /*context*/) {
    return link.max_clicks == 0 ? Json() : Json(std::max<std::int64_t>(link.max_clicks - link.spent_clicks, 0));
}

}  // namespace shortlink
