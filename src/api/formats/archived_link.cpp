#include "api/formats/archived_link.hpp"

#include <algorithm>
#include <array>

#include "api/formats/link_json.hpp"
#include "core/account/user.hpp"
#include "core/fields/field_json.hpp"
#include "core/text/escapes.hpp"
#include "core/text/text.hpp"
#include "service/access/permission.hpp"

namespace shortlink {
namespace {

constexpr std::size_t longest_owner = 255;  // In bytes, as the store counts.
constexpr std::size_t most_unknown_fields_named = 20;
constexpr std::size_t most_blocks_on_link = 2000;
constexpr std::size_t longest_block_name = 300;
// By Block::Kind.
constexpr std::array<std::string_view, 4> block_prefixes{"address:", "domain:", "user:", "deleted_user:"};

std::string format_precise_time(PreciseTime time) {
    return time == whole_seconds(time) ? format_time(whole_seconds(time)) : format_time(time, "%FT%TZ");
}

Result<PreciseTime> read_precise_time(const Json& value, std::string_view name) {
    const Result<Time> time = read_time(value, name);
    if (!time.ok()) {
        return time.problem();
    }
    // The only dot in a valid time starts the fraction of its second.
    const auto& text = value.get_ref<const std::string&>();
    const std::size_t dot = text.find('.');
    std::string fraction = dot == std::string::npos ? "" : text.substr(dot + 1);
    fraction = fraction.substr(0, fraction.find_first_not_of("0123456789"));
    fraction.resize(6, '0');
    // Zero would mean "now".
    return std::max(*time + std::chrono::microseconds(parse_integer(fraction).value_or(0)),
                    PreciseTime(std::chrono::microseconds(1)));
}

Result<std::string> read_owner(const Json& value) {
    Result<std::string> name = value.is_null() ? std::string() : read_line(value, "owner", longest_owner);
    return name.ok() && name->size() > longest_owner ? field_problem("owner", "is too long for a user's name") : name;
}

Result<std::string> read_password_hash(const Json& value) {
    Result<std::string> hash = value.is_null() ? std::string() : read_line(value, "password_hash", 127);
    if (hash.ok() && !value.is_null() && !hash->starts_with("$argon2id$")) {
        return field_problem("password_hash", "must be an Argon2id hash, as an export has it");
    }
    return hash;
}

Result<Block> read_archived_block(std::string_view name) {
    for (const Block::Kind kind : {Block::Kind::domain, Block::Kind::user, Block::Kind::deleted_user}) {
        const std::string_view prefix = block_prefixes.at(static_cast<std::size_t>(kind));
        if (!name.starts_with(prefix)) {
            continue;
        }
        const std::string_view value = name.substr(prefix.size());
        if (kind == Block::Kind::domain) {
            return domain_block(value);
        }
        if (!check_user_name(value)) {
            return Block{kind, std::string(value)};
        }
    }
    return field_problem("blocks",
                         concat("must name blocks such as user:ann or domain:bad.example, not ", quote(name)));
}

Refusal read_archived_blocks(const Json& value, std::vector<Block>& blocks) {
    const Result<std::vector<std::string>> names = read_lines(value, "blocks", most_blocks_on_link, longest_block_name);
    if (!names.ok()) {
        return names.problem();
    }
    for (const std::string& name : *names) {
        const Result<Block> block = read_archived_block(name);
        if (!block.ok()) {
            return block.problem();
        }
        blocks.push_back(*block);
    }
    return {};
}

// In a table, a deleted code is also known by being disabled and edited, with no destination and no creation time.
bool is_row_of_deleted_code(const Json& fields) {
    const auto is_empty_cell = [&](const char* name) { return fields.contains(name) && fields[name].is_null(); };
    return is_empty_cell("url") && is_empty_cell("created_at") && fields.value("enabled", Json()) == false &&
           fields.value("updated_at", Json()).is_string();
}

Refusal read_archived_field(const std::string& name, const Json& value, ArchivedLink& link, DroppedFields& dropped) {
    if (name == "owner") {
        return assign(link.owner, read_owner(value));
    }
    if (name == "password_hash") {
        return assign(link.password_hash, read_password_hash(value));
    }
    if (value.is_null()) {
        return {};
    }
    if (name == "code") {
        return assign(link.code, read_string(value, name));
    }
    if (name == "deleted") {
        return assign(link.deleted, read_boolean(value, name));
    }
    if (name == "taken_down") {
        return assign(link.taken_down, read_boolean(value, name));
    }
    if (name == "has_password" || name == "password") {
        const bool is_set = value.is_string() ? !value.get_ref<const std::string&>().empty() : value != false;
        link.lacks_password = link.lacks_password || is_set;
        return {};
    }
    if (name == "blocks") {
        return read_archived_blocks(value, link.blocks);
    }
    if (name == "occurrence") {
        return assign(link.occurrence, read_integer(value, name, 1, highest_count));
    }
    if (name == "clicks") {
        return assign(link.clicks, read_integer(value, name, 0, highest_count));
    }
    if (name == "spent_clicks") {
        return assign(link.spent_clicks, read_integer(value, name, 0, highest_count));
    }
    if (name == "created_at") {
        return assign(link.created_at, read_precise_time(value, name));
    }
    if (name == "updated_at") {
        return assign(link.updated_at, read_time(value, name));
    }
    // What the server works out, such as the short URL, is no loss.
    const LinkField* field = find_link_field(name);
    const bool is_computed = field != nullptr && field->settable == Settable::never;
    if (!is_computed && dropped.unknown.size() < most_unknown_fields_named) {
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
    if (link.owner && authorize(caller, Needs::create, *link.owner)) {
        drop(link.owner, true, "owner");
    }
    drop(link.password_hash, !link.password_hash.value_or("").empty(), "password_hash");
    drop(link.taken_down, false, "taken_down");
    drop(link.clicks, link.clicks > 0, "clicks");
    drop(link.created_at, link.created_at != PreciseTime(), "created_at");
    drop(link.updated_at, link.updated_at != Time(), "updated_at");
}

}  // namespace

std::string archived_block_name(const Block& block) {
    return concat(block_prefixes.at(static_cast<std::size_t>(block.kind)), block.value);
}

Json archive_link(const Link& link, const std::vector<Block>& blocks, const Scope& scope, const Caller& caller) {
    Json json = exported_fields(link, scope);
    if (link.state == LinkState::deleted) {
        Json row{{"code", link.code},
                 {"deleted", true},
                 {"owner", json["owner"]},
                 {"updated_at", json["updated_at"]},
                 {"taken_down", !link.is_released}};
        if (!link.external_id.empty()) {
            row.update({{"external_id", json["external_id"]}, {"campaign", json["campaign"]}});
        }
        return row;
    }
    json["created_at"] = format_precise_time(link.created_at);
    if (!blocks.empty()) {
        std::set<std::string> names;
        std::ranges::transform(blocks, std::inserter(names, names.end()), archived_block_name);
        json["blocks"] = names;
    }
    if (caller.admin) {
        json["password_hash"] = null_if_empty(link.password_hash);
    }
    return json;
}

Refusal ArchivedLink::apply_to(Link& link, const Caller& caller) const {
    const bool was_taken_down = link.taken_down;
    if (Refusal refusal = apply_patch(options, caller, link)) {
        return refusal;
    }
    link.taken_down = link.state == LinkState::disabled && (was_taken_down || taken_down.value_or(false));
    link.owner = owner.value_or(link.owner);
    link.password_hash = password_hash.value_or(link.password_hash);
    if (lacks_block || (lacks_password && link.password_hash.empty())) {
        link.state = LinkState::disabled;
    }
    return {};
}

Result<ArchivedLink> read_archived_link(Json fields, const Caller& caller, DroppedFields& dropped) {
    ArchivedLink link{.deleted = is_row_of_deleted_code(fields)};
    for (auto field = fields.begin(); field != fields.end();) {
        const LinkField* known = find_link_field(field.key());
        if (known != nullptr && (known->is_option() || known->name == "utm")) {
            ++field;
        } else if (Refusal refusal = read_archived_field(field.key(), field.value(), link, dropped)) {
            return *refusal;
        } else {
            field = fields.erase(field);
        }
    }
    link.options = std::move(fields);
    link.is_exported = link.spent_clicks && link.created_at != PreciseTime();
    // An empty hash beside "has_password" was withheld, and must not clear the password of a link that is here.
    if (link.lacks_password && link.password_hash == "") {
        link.password_hash.reset();
    }
    link.lacks_password = link.lacks_password || !link.password_hash.value_or("").empty();
    // Clicks at the old shortener count towards a limit.
    link.spent_clicks = link.spent_clicks.value_or(link.clicks);
    if (!caller.admin) {
        drop_what_only_admins_set(link, caller, dropped);
    }
    return link;
}

}  // namespace shortlink
