#include "core/transfer/link_row.hpp"

#include <algorithm>
#include <nlohmann/json.hpp>

#include "core/text.hpp"
#include "core/transfer/cell_time.hpp"
#include "core/transfer/cell_values.hpp"

namespace shortlink {
namespace {

constexpr std::string_view list_marks = "|,;";

// Shorteners take titles from pages as they are, and a link is not worth losing over a control character.
std::string with_controls_as_spaces(std::string_view text, std::string_view kept) {
    std::string line;
    while (!text.empty()) {
        const std::string_view before = text;
        take_code_point(text);
        const std::string_view character = before.substr(0, before.size() - text.size());
        line += has_control(character) && !contains(kept, character) ? " " : character;
    }
    return line;
}

Json read_list_cell(std::string_view text) {
    if (text.starts_with('[')) {
        if (Result<Json> list = parse_json(text)) {
            return std::move(*list);
        }
    }
    return read_list(text, list_marks);
}

Result<Json> read_typed_cell(std::string_view text, const ColumnType& type, const ReadOptions& options) {
    const auto is_not = [&](std::string_view what) {
        return field_problem(type.field, concat("is ", quote(text), ", which is not ", what));
    };
    if (is_missing_value(text)) {
        return Json();
    }
    if (type.kind == CellKind::time) {
        const auto time = read_cell_time(text, options.date_order.value_or(DateOrder::dmy), options.timezone);
        return time ? Result<Json>(format_time(*time)) : is_not("a date such as 2024-03-05 10:00:00 +01:00");
    }
    if (type.kind == CellKind::secret) {
        return Json(read_switch(text).value_or(true));
    }
    if (type.kind == CellKind::yes_or_no) {
        const std::optional<bool> on = read_switch(text);
        return on ? Result<Json>(*on) : is_not("true or false");
    }
    if (type.kind == CellKind::json) {
        Result<Json> value = parse_json(text);
        return value ? std::move(value) : is_not("JSON");
    }
    const std::optional<std::int64_t> count = read_count(text);
    if (!count) {
        return is_not("a whole number");
    }
    return type.kind == CellKind::limit && *count == 0 ? Json() : Json(static_cast<std::uint64_t>(*count));
}

// Null for a cell that holds nothing.
Result<Json> read_cell(std::string_view cell, const ColumnType& type, bool exact, const ReadOptions& options) {
    const std::string_view text = without_formula_guard(exact && type.kind == CellKind::text ? cell : trim(cell));
    // A code may well be "NULL".
    if (text.empty() || (!exact && type.field != "code" && (text == "NULL" || text == "null" || text == "\\N"))) {
        return Json();
    }
    switch (type.kind) {
        case CellKind::address: return Json(text);
        case CellKind::text: {
            const std::string clean = with_controls_as_spaces(text, type.field == "title" ? "\r\n\t" : "");
            return exact ? Json(clean) : Json(trim(clean));
        }
        case CellKind::list: return read_list_cell(text);
        default: return read_typed_cell(text, type, options);
    }
}

Json take_field(Json& fields, const char* name) {
    const auto found = fields.find(name);
    if (found == fields.end()) {
        return {};
    }
    Json value = std::move(*found);
    fields.erase(found);
    return value;
}

// All the short links that lead to the row's destination, the main one first.
Result<std::vector<ShortLink>> take_short_links(Json& fields) {
    std::vector<ShortLink> links;
    const Json code = take_field(fields, "code");
    const Json short_url = take_field(fields, "short_url");
    const Json domain = take_field(fields, "domain");
    for (const Json& custom : take_field(fields, "custom_links")) {
        links.push_back(read_short_link(custom.is_string() ? custom.get<std::string>() : custom.dump()));
    }
    ShortLink link = short_url.is_null() ? ShortLink() : read_short_link(short_url.get<std::string>());
    if (!code.is_null()) {
        const auto& text = code.get_ref<const std::string&>();
        link.code = contains(text, "://") || text.starts_with('/') ? read_short_link(text).code : text;
    }
    if (link.host.empty() && !domain.is_null()) {
        link.host = ascii_lower(domain.get<std::string>());
    }
    const auto is_it = [&](const ShortLink& other) { return other.code == link.code && other.host == link.host; };
    if ((!code.is_null() || !short_url.is_null()) && std::ranges::none_of(links, is_it)) {
        links.push_back(std::move(link));
    }
    if (std::ranges::any_of(links, [](const ShortLink& one) { return one.code.empty(); })) {
        return Problem{Error::invalid_code, "the short link has no code; redirect a domain's front page in nginx.conf"};
    }
    return links;
}

std::string as_cell(const Json& value, CellKind kind) {
    if (value.is_string() || value.empty()) {
        return value.is_string() ? value.get<std::string>() : "";
    }
    if (kind == CellKind::list) {
        const auto items = value.get<std::vector<std::string>>();
        std::string text = join(items, "|");
        if (!text.starts_with('[') && read_list(text, list_marks) == items) {
            return text;
        }
    }
    return dump_json(value);
}

}  // namespace

Result<std::vector<Json>> links_in_row(const Cells& cells, const TableLayout& layout, const ReadOptions& options) {
    const bool exact = layout.is_own();
    Json fields = Json::object();
    for (std::size_t i = 0; i < std::min(cells.size(), layout.columns.size()); ++i) {
        const ColumnType* type = layout.columns[i];
        Result<Json> value = type == nullptr ? Json() : read_cell(cells[i], *type, exact, options);
        if (!value) {
            return value.problem();
        }
        if (type != nullptr && (exact || !value->is_null())) {
            fields[std::string(type->field)] = std::move(*value);
        }
    }
    const Result<std::vector<ShortLink>> short_links = take_short_links(fields);
    if (!short_links) {
        return short_links.problem();
    }
    std::vector<Json> links(std::max<std::size_t>(short_links->size(), 1) - 1, fields);
    for (Json& other : links) {
        other.erase("clicks");
    }
    links.insert(links.begin(), std::move(fields));
    for (std::size_t i = 0; i < short_links->size(); ++i) {
        links[i]["code"] = (*short_links)[i].code;
        if (!(*short_links)[i].host.empty()) {
            links[i]["domain"] = (*short_links)[i].host;
        }
    }
    return links;
}

void append_csv_header(std::string& out) {
    Cells cells;
    for (std::size_t i = 0; i < exported_columns; ++i) {
        cells.emplace_back(column_types.at(i).field);
    }
    append_csv_row(out, cells);
}

void append_csv_link(std::string& out, const Json& fields) {
    Cells cells;
    for (std::size_t i = 0; i < exported_columns; ++i) {
        const ColumnType& type = column_types.at(i);
        cells.push_back(as_cell(fields.at(std::string(type.field)), type.kind));
    }
    append_csv_row(out, cells);
}

}  // namespace shortlink
