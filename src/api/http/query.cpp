#include "api/http/query.hpp"

#include <algorithm>
#include <nlohmann/json.hpp>

#include "core/base/json.hpp"
#include "core/text/text.hpp"
#include "core/text/utf8.hpp"
#include "transfer/text/cell_values.hpp"

namespace shortlink {

Result<Form> check_query(Form query, std::span<const std::string_view> known, std::string_view complaint) {
    std::erase_if(query, [](const FormField& field) { return field.name == namespace_parameter; });
    for (const FormField& field : query) {
        if (std::find(known.begin(), known.end(), field.name) == known.end()) {
            return field_problem(field.name, complaint);
        }
        if (!is_utf8(field.value) || has_control(field.value)) {
            return field_problem(field.name, "must be UTF-8 text without control characters");
        }
    }
    drop_empty_values(query);
    return query;
}

void drop_empty_values(Form& query) {
    std::erase_if(query, [](const FormField& field) { return field.value.empty(); });
}

std::string text_parameter(const Form& query, std::string_view name) {
    return std::string(find_field(query, name).value_or(""));
}

std::optional<std::string> optional_parameter(const Form& query, std::string_view name) {
    return std::optional<std::string>(find_field(query, name));
}

Result<std::int64_t> integer_parameter(const Form& query, std::string_view name, std::int64_t fallback,
                                       std::int64_t least, std::int64_t most) {
    const std::optional<std::string_view> text = find_field(query, name);
    if (!text) {
        return fallback;
    }
    const std::optional<std::int64_t> number = parse_integer(*text);
    return read_integer(number ? Json(*number) : Json(), name, least, most);
}

Result<bool> boolean_parameter(const Form& query, std::string_view name, bool fallback) {
    const std::optional<std::string_view> text = find_field(query, name);
    const std::optional<bool> value = text ? read_switch(*text) : fallback;
    if (!value) {
        return field_problem(name, "must be true or false");
    }
    return *value;
}

Refusal check_forced(std::string_view sent_query, std::string_view danger, std::string_view reason) {
    const Result<Form> query = parse_query(sent_query);
    const Result<bool> is_forced = query.ok() ? boolean_parameter(*query, "force", false) : query.problem();
    if (!is_forced.ok() || *is_forced) {
        return is_forced.ok() ? Refusal() : is_forced.problem();
    }
    const std::string detail =
        concat(danger, ", and lock you out; to do so, add ?force=true, or --force in shortlinkctl");
    return Problem{Error::conflict, detail}.because(reason);
}

}  // namespace shortlink
