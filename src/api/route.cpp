#include "api/route.hpp"

#include <algorithm>
#include <nlohmann/json.hpp>

namespace shortlink {

Result<Json> Call::json() const {
    if (trim(request.body).empty()) {
        return Problem{Error::invalid_request, "the body is empty; send a JSON object"};
    }
    return parse_json(request.body);
}

Result<Form> Call::query(std::initializer_list<std::string_view> known) const {
    Result<Form> form = parse_query(request.query);
    if (!form) {
        return form;
    }
    for (const FormField& field : *form) {
        if (std::find(known.begin(), known.end(), field.name) == known.end()) {
            return field_problem(field.name, "is not a known query parameter");
        }
        if (!is_utf8(field.value) || has_control(field.value)) {
            return field_problem(field.name, "must be UTF-8 text without control characters");
        }
    }
    std::erase_if(*form, [](const FormField& field) { return field.value.empty(); });
    return form;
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

}  // namespace shortlink
