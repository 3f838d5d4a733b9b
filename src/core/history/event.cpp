#include "core/history/event.hpp"

#include <nlohmann/json.hpp>

#include "core/text/text.hpp"

namespace shortlink {

std::string changes_between(const Json& before, const Json& after) {
    const auto member = [](const Json& object, const std::string& name) {
        return object.contains(name) ? object[name] : Json();
    };
    Json changes;
    for (const Json* object : {&before, &after}) {
        for (const auto& item : object->items()) {
            Json from = member(before, item.key());
            Json to = member(after, item.key());
            if (from != to) {
                changes[item.key()] = {{"from", std::move(from)}, {"to", std::move(to)}};
            }
        }
    }
    return changes.empty() ? "" : dump_json(changes);
}

Json event_to_json(const Event& event) {
    const bool is_link = event.is_about_link();
    const Json changes = Json::parse(event.changes, nullptr, false);
    return {{"id", concat(event.id.position, "-", event.id.number)},
            {"time", format_time(event.time)},
            {"type", event.type},
            {"actor", null_if_empty(event.actor)},
            {"namespace", is_link ? Json(space_of(event.subject)) : Json()},
            {"code", is_link ? null_if_empty(std::string(code_of(event.subject))) : Json()},
            {"subject", is_link ? Json() : Json(event.subject)},
            {"changes", changes.is_object() ? changes : Json::object()}};
}

}  // namespace shortlink
