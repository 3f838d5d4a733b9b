#include "api/formats/link_schemas.hpp"

#include <nlohmann/json.hpp>

#include "core/fields/field_json.hpp"
#include "core/fields/link_fields.hpp"
#include "core/text/text.hpp"

namespace shortlink {
namespace {

Json schema_of_type(const LinkField& field) {
    switch (field.type) {
        case FieldType::name:
        case FieldType::secret: return {{"type", "string"}};
        case FieldType::line:
        case FieldType::text: return {{"type", "string"}, {"maxLength", field.longest}};
        case FieldType::list:
            return {{"type", "array"},
                    {"maxItems", field.most},
                    {"items", {{"type", "string"}, {"maxLength", field.longest}}}};
        case FieldType::count: return {{"type", "integer"}};
        case FieldType::limit: return {{"type", "integer"}, {"minimum", 1}};
        case FieldType::time: return {{"type", "string"}, {"format", "date-time"}};
        case FieldType::yes_or_no:
        case FieldType::has_secret: return {{"type", "boolean"}};
        case FieldType::nested: break;
    }
    Json schema{{"type", "object"}};
    for (const std::string_view part : split(field.parts, ' ')) {
        schema["properties"][std::string(part)]["type"] = Json::array({"string", "null"});
    }
    return schema;
}

Json schema_of_field(const LinkField& field, bool may_be_null) {
    if (!field.openapi.schema.empty()) {
        return Json::parse(field.openapi.schema);
    }
    Json schema = schema_of_type(field);
    if (may_be_null) {
        schema["type"] = Json::array({schema["type"], "null"});
    }
    return schema;
}

// Null clears a field that can be changed.
Json schema_in_request(const LinkField& field) {
    Json schema = schema_of_field(field, field.settable == Settable::always);
    // Generators take a property with a default for one that is always there, and so demand it of the caller.
    if (schema.contains("default")) {
        schema["description"] = "By default " + schema["default"].dump();
        schema.erase("default");
    }
    if (!field.openapi.description.empty()) {
        schema["description"] = field.openapi.description;
    }
    return schema;
}

// Every reply has every field. Those that a link without settings gives as null may be null.
Json schema_in_reply(const LinkField& field) {
    return schema_of_field(field, !field.openapi.required && field_to_json(field, Link(), {}).is_null());
}

}  // namespace

// Each stands alone, since generators of clients lose `required` across an `allOf`.
Json link_schemas() {
    Json changes{{"type", "object"}};
    Json create{{"type", "object"}, {"required", Json::array({"url"})}};
    Json reply{{"type", "object"}};
    for (const LinkField& field : link_fields()) {
        const std::string name(field.name);
        if (field.is_editable()) {
            changes["properties"][name] = schema_in_request(field);
        }
        if (field.settable != Settable::never) {
            create["properties"][name] = schema_in_request(field);
        }
        if (field.is_in_replies()) {
            reply["properties"][name] = schema_in_reply(field);
            reply["required"].push_back(name);
        }
    }
    reply["properties"]["damage"] = {{"type", "string"},
                                     {"description", "Only if the stored link cannot be read whole"}};
    changes["properties"]["code"]["description"] = "Renames the link, with its statistics and history";
    reply["properties"]["deleted_at"] = {
        {"type", "string"}, {"format", "date-time"}, {"description", "Only in a list of deleted links"}};
    reply["properties"]["restorable"] = {
        {"type", "boolean"},
        {"description", "Only in a list of deleted links. If false, it has just a code and an owner, and no url."}};
    return {{"LinkChanges", changes}, {"NewLink", create}, {"Link", reply}};
}

}  // namespace shortlink
