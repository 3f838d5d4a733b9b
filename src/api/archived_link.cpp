#include "api/archived_link.hpp"

#include <algorithm>
#include <array>

#include "api/link_json.hpp"

namespace shortlink {
namespace {

constexpr std::int64_t most_archived_clicks = (std::int64_t{1} << 53) - 1;
constexpr std::size_t longest_owner = 255;  // In bytes, as the store counts.
constexpr std::size_t most_unknown_fields_named = 20;
constexpr std::size_t fraction_start = std::string_view("2031-01-01T09:00:00.").size();

constexpr std::array<std::string_view, 14> archived_options{
    "url",           "title",     "tags",       "campaign",    "channel",    "redirect_status", "enabled",
    "forward_query", "starts_at", "expires_at", "expired_url", "max_clicks", "viewers",         "rules"};

std::string format_precise_time(PreciseTime time) {
    std::string text = format_time(whole_seconds(time));
    if (const std::int64_t fraction = (time - whole_seconds(time)).count(); fraction != 0) {
        text.insert(text.size() - 1, "." + concat(1'000'000 + fraction).substr(1));
    }
    return text;
}

Result<PreciseTime> read_precise_time(const Json& value, std::string_view name) {
    const Result<Time> time = read_time(value, name);
    if (!time) {
        return time.problem();
    }
    const std::string_view text = trim(value.get_ref<const std::string&>());
    std::string fraction;
    if (text.size() > fraction_start && text[fraction_start - 1] == '.') {
        fraction = text.substr(fraction_start, text.find_first_not_of("0123456789", fraction_start) - fraction_start);
    }
    fraction.resize(6, '0');
    // Zero would mean "now".
    return std::max(*time + std::chrono::microseconds(parse_integer(fraction).value_or(0)),
                    PreciseTime(std::chrono::microseconds(1)));
}

Result<std::string> read_owner(const Json& value) {
    Result<std::string> name = value.is_null() ? std::string() : read_line(value, "owner", longest_owner);
    return name && name->size() > longest_owner ? field_problem("owner", "is too long for a user's name") : name;
}

Result<std::string> read_password_hash(const Json& value) {
    Result<std::string> hash = value.is_null() ? std::string() : read_line(value, "password_hash", 127);
    if (hash && !value.is_null() && !hash->starts_with("$argon2id$")) {
        return field_problem("password_hash", "must be an Argon2id hash, as an export has it");
    }
    return hash;
}

Refusal read_archived_field(const std::string& name, const Json& value, ArchivedLink& link, DroppedFields& dropped) {
    if (name == "owner") {
        return assign(link.owner, read_owner(value));
    }
    if (name == "password_hash") {
        return assign(link.password_hash, read_password_hash(value));
    }
    if (value.is_null() || name == "short_url") {
        return {};
    }
    if (name == "code") {
        return assign(link.code, read_string(value, name));
    }
    if (name == "deleted") {
        return assign(link.deleted, read_boolean(value, name));
    }
    if (name == "has_password" || name == "password") {
        const bool is_set = value.is_string() ? !value.get_ref<const std::string&>().empty() : value != false;
        link.lacks_password = link.lacks_password || is_set;
        return {};
    }
    if (name == "clicks") {
        return assign(link.clicks, read_integer(value, name, 0, most_archived_clicks));
    }
    if (name == "spent_clicks") {
        return assign(link.spent_clicks, read_integer(value, name, 0, most_archived_clicks));
    }
    if (name == "created_at") {
        return assign(link.created_at, read_precise_time(value, name));
    }
    if (name == "updated_at") {
        return assign(link.updated_at, read_time(value, name));
    }
    if (dropped.unknown.size() < most_unknown_fields_named) {
        dropped.unknown.insert(quote(name));
    }
    return {};
}

void drop_what_only_admins_set(ArchivedLink& link, const Caller& caller, DroppedFields& dropped) {
    const auto drop = [&](auto& field, bool matters, const char* name) {
        field = {};
        if (matters) {
            dropped.for_admins.insert(name);
        }
    };
    drop(link.owner, link.owner.value_or(caller.name) != caller.name, "owner");
    drop(link.password_hash, !link.password_hash.value_or("").empty(), "password_hash");
    drop(link.clicks, link.clicks > 0, "clicks");
    drop(link.created_at, link.created_at != PreciseTime(), "created_at");
    drop(link.updated_at, link.updated_at != Time(), "updated_at");
}

}  // namespace

Json archive_link(const Link& link, const Scope& scope, const Caller& caller, bool exact) {
    Json json = link_to_json(link, scope);
    if (link.state == LinkState::deleted) {
        return {{"code", link.code}, {"deleted", true}, {"owner", json["owner"]}, {"updated_at", json["updated_at"]}};
    }
    json["spent_clicks"] = link.spent_clicks;
    if (exact) {
        json["created_at"] = format_precise_time(link.created_at);
    }
    if (exact && caller.admin) {
        json["password_hash"] = null_if_empty(link.password_hash);
    }
    return json;
}

Refusal ArchivedLink::apply_to(Link& link, const Caller& caller) const {
    if (Refusal refusal = apply_patch(options, caller, link)) {
        return refusal;
    }
    link.owner = owner.value_or(link.owner);
    link.password_hash = password_hash.value_or(link.password_hash);
    if (lacks_password && link.password_hash.empty()) {
        link.state = LinkState::disabled;
    }
    return {};
}

Result<ArchivedLink> read_archived_link(Json fields, const Caller& caller, DroppedFields& dropped) {
    ArchivedLink link;
    for (auto field = fields.begin(); field != fields.end();) {
        if (std::ranges::find(archived_options, field.key()) != archived_options.end()) {
            ++field;
        } else if (Refusal refusal = read_archived_field(field.key(), field.value(), link, dropped)) {
            return *refusal;
        } else {
            field = fields.erase(field);
        }
    }
    link.options = std::move(fields);
    link.lacks_password = link.lacks_password || !link.password_hash.value_or("").empty();
    // Clicks at the old shortener count towards a limit.
    link.spent_clicks = link.spent_clicks.value_or(link.clicks);
    if (!caller.admin) {
        drop_what_only_admins_set(link, caller, dropped);
    }
    return link;
}

}  // namespace shortlink
