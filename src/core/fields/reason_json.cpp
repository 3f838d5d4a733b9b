#include "core/fields/reason_json.hpp"

#include <nlohmann/json.hpp>

namespace shortlink {

void add_reason(Json& object, const char* key, const Reason& reason) {
    if (!reason.name.empty()) {
        object[key] = reason.name;
    }
    for (const Reason::Value& value : reason.values) {
        std::visit([&](const auto& content) { object["values"][std::string(value.name)] = content; }, value.content);
    }
}

}  // namespace shortlink
