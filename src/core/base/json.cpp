#include "core/base/json.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <nlohmann/json.hpp>

#include "core/text/text.hpp"
#include "core/text/utf8.hpp"

namespace shortlink {
namespace {

// Runs before the parser, so that no tree is built for a document that is past the limits.
Refusal check_json_size(std::string_view text) {
    int depth = 0;
    std::size_t values = 0;
    bool in_string = false;
    for (std::size_t i = 0; i < text.size(); ++i) {
        const char c = text[i];
        if (in_string) {
            i += c == '\\' ? 1 : 0;
            in_string = c != '"';
            continue;
        }
        in_string = c == '"';
        const bool opens = c == '[' || c == '{';
        depth += static_cast<int>(opens) - static_cast<int>(c == ']' || c == '}');
        if (depth > deepest_json) {
            return Problem{Error::invalid_request, concat("the JSON is nested deeper than ", deepest_json, " levels")};
        }
        if ((opens || c == ',') && ++values > most_json_values) {
            return Problem{Error::too_large, concat("the JSON has more than ", most_json_values, " values")};
        }
    }
    return {};
}

// The parser's message without its id in front, and without the text it read, which may hold a password.
std::string json_error_cause(std::string_view message) {
    message.remove_prefix(std::min(message.size(), message.find("] ") + 2));
    return std::string(truncate_utf8(message.substr(0, message.find("; last read")), 200));
}

// As in JSON Schema, 3600.0 is one too, up to where a double still tells whole numbers apart.
bool is_whole_number(const Json& value) {
    if (value.is_number_float()) {
        const auto number = value.get<double>();
        return std::abs(number) < 0x1p53 && number == std::trunc(number);
    }
    return value.is_number_unsigned() ? value.get<std::uint64_t>() <= std::numeric_limits<std::int64_t>::max()
                                      : value.is_number_integer();
}

}  // namespace

Result<Json> parse_json(std::string_view text) {
    if (Refusal refusal = check_json_size(text)) {
        return *refusal;
    }
    // The parser would take a NUL for the end of the text.
    if (text.find('\0') != std::string_view::npos) {
        return Problem{Error::invalid_request, "the JSON holds a NUL byte; send it as UTF-8, not UTF-16"};
    }
    try {
        return Json::parse(text);
    } catch (const Json::exception& error) {
        return Problem{Error::invalid_request, "the text is not valid JSON: " + json_error_cause(error.what())}.because(
            "not_json");
    }
}

std::string dump_json(const Json& value) { return value.dump(-1, ' ', false, Json::error_handler_t::replace); }

Json null_if_empty(const std::string& text) { return text.empty() ? Json() : Json(text); }

Refusal check_object(const Json& value, std::string_view field, std::initializer_list<std::string_view> known) {
    if (!value.is_object()) {
        return field.empty() ? Problem{Error::invalid_request, "the body must be a JSON object"}
                             : field_problem(field, "must be an object").because("wrong_type", {{"type", "object"}});
    }
    for (const auto& [name, member] : value.get_ref<const Json::object_t&>()) {
        if (std::find(known.begin(), known.end(), name) == known.end()) {
            return field_problem(field.empty() ? name : concat(field, ".", name), "is not a known field")
                .because("unknown_field");
        }
    }
    return {};
}

Result<std::string> read_string(const Json& value, std::string_view field) {
    if (!value.is_string()) {
        return field_problem(field, "must be a string").because("wrong_type", {{"type", "string"}});
    }
    return value.get<std::string>();
}

Result<std::string> read_line(const Json& value, std::string_view field, std::size_t longest) {
    Result<std::string> text = read_string(value, field);
    if (text.ok() && (!is_utf8(*text) || has_control(*text))) {
        return field_problem(field, "must be UTF-8 text without control characters").because("not_text");
    }
    if (text.ok() && count_characters(*text) > longest) {
        return field_problem(field, concat("has more than ", longest, " characters"))
            .because("too_long", {{"limit", longest}});
    }
    return text;
}

Result<std::vector<std::string>> read_lines(const Json& value, std::string_view field, std::size_t most,
                                            std::size_t longest) {
    if (!value.is_array() || value.size() > most) {
        return field_problem(field, concat("must be a list of at most ", most, " strings"))
            .because("list_size", {{"limit", most}});
    }
    std::vector<std::string> lines;
    for (const Json& item : value) {
        const Result<std::string> line = read_line(item, field, longest);
        if (!line.ok()) {
            return item.is_string()
                       ? line.problem()
                       : field_problem(field, "must hold only strings").because("wrong_type", {{"type", "string"}});
        }
        const std::string_view trimmed = trim(*line);
        if (trimmed.empty()) {
            return field_problem(field, "must not hold an empty string").because("empty_item");
        }
        if (std::find(lines.begin(), lines.end(), trimmed) == lines.end()) {
            lines.emplace_back(trimmed);
        }
    }
    return lines;
}

Result<bool> read_boolean(const Json& value, std::string_view field) {
    if (!value.is_boolean()) {
        return field_problem(field, "must be true or false").because("wrong_type", {{"type", "boolean"}});
    }
    return value.get<bool>();
}

Result<std::int64_t> read_integer(const Json& value, std::string_view field, std::int64_t least, std::int64_t most) {
    if (!is_whole_number(value) || value.get<std::int64_t>() < least || value.get<std::int64_t>() > most) {
        return field_problem(field, concat("must be a whole number from ", least, " to ", most))
            .because("out_of_range", {{"least", least}, {"most", most}});
    }
    return value.get<std::int64_t>();
}

Result<Time> read_time(const Json& value, std::string_view field) {
    const std::optional<Time> time =
        value.is_string() ? parse_time(trim(value.get_ref<const std::string&>())) : std::nullopt;
    if (!time) {
        return field_problem(
                   field,
                   "must be a date such as 2031-01-31, or a time with an offset such as 2031-01-31T12:00:00+03:00")
            .because("not_a_time");
    }
    return *time;
}

}  // namespace shortlink
