#include "core/history/link_events.hpp"

#include <nlohmann/json.hpp>

#include "core/base/crypto.hpp"
#include "core/fields/field_json.hpp"
#include "core/link/change.hpp"

namespace shortlink {
namespace {

// What somebody chose, as opposed to what clicks and the clock change.
bool is_kept_in_history(const LinkField& field) {
    return field.shown == Shown::in_replies &&
           (field.is_editable() || field.type == FieldType::has_secret || field.name == "taken_down");
}

Json fields_in_history(const Link& link) {
    Json fields;
    for (const LinkField& field : link_fields()) {
        if (is_kept_in_history(field)) {
            fields[field.name] = field_to_json(field, link, {});
        }
    }
    return fields;
}

// Those that were set at all.
Json without_defaults(Json fields) {
    static const Json defaults = fields_in_history({});
    for (const auto& unset : defaults.items()) {
        if (fields.value(unset.key(), Json()) == unset.value()) {
            fields.erase(unset.key());
        }
    }
    return fields;
}

std::string changes_of_edit(const Link& before, const Link& after) {
    Json changes;
    for (const LinkField& field : link_fields()) {
        if (!is_kept_in_history(field)) {
            continue;
        }
        Json from = field_to_json(field, before, {});
        Json to = field_to_json(field, after, {});
        // One password in place of another shows as a change from true to true.
        if (from != to || (field.type == FieldType::has_secret && before.password_hash != after.password_hash)) {
            changes[field.name] = {{"from", std::move(from)}, {"to", std::move(to)}};
        }
    }
    return changes.empty() ? "" : dump_json(changes);
}

// An import may give many links the same time of creation. The number lies above those of any commit.
EventId id_of_creation(PreciseTime created_at, const std::string& code) {
    std::uint64_t number = 1;
    for (const char byte : digest({code}).substr(0, 4)) {
        number = number << 8U | static_cast<unsigned char>(byte);
    }
    return {position_at(created_at), number};
}

}  // namespace

std::optional<Event> link_event(const Link& before, const Link& after, const std::string& actor) {
    const auto event = [&](std::string_view type, std::string changes) {
        return Event{std::string(type), actor, after.key(), std::move(changes)};
    };
    const bool was_deleted = before.state == LinkState::deleted;
    if (after.state == LinkState::deleted && !was_deleted) {
        return event(link_deleted_type, changes_between(without_defaults(fields_in_history(before)), {}));
    }
    if (after.state != LinkState::deleted && was_deleted) {
        return event(link_undeleted_type, changes_between({}, without_defaults(fields_in_history(after))));
    }
    std::string changes = changes_of_edit(before, after);
    return changes.empty() ? std::nullopt : std::optional(event(link_updated_type, std::move(changes)));
}

FirstVersion::FirstVersion(const Link& link) : link_(link), fields_(std::make_unique<Json>(fields_in_history(link))) {}

FirstVersion::~FirstVersion() = default;

void FirstVersion::undo(const Event& event) {
    const Json changes = Json::parse(event.changes, nullptr, false);
    if (event.type != link_updated_type || !changes.is_object()) {
        return;
    }
    for (const auto& change : changes.items()) {
        (*fields_)[change.key()] = change.value().value("from", Json());
    }
}

Event FirstVersion::creation() const {
    const auto text_of = [&](const char* name) {
        const Json& value = fields_->at(name);
        return value.is_string() ? value.get<std::string>() : "";
    };
    const std::string code = text_of("code");
    return {.type = std::string(link_created_type),
            .actor = link_.creator.empty() ? text_of("owner") : link_.creator,
            .subject = link_key(link_.space, code),
            .changes = changes_between({}, without_defaults(*fields_)),
            .id = id_of_creation(link_.created_at, code),
            .time = whole_seconds(link_.created_at)};
}

}  // namespace shortlink
