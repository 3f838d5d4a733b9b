#include "transfer/links/link_row.hpp"

#include <algorithm>
#include <nlohmann/json.hpp>

#include "core/link/url.hpp"
#include "core/text/escapes.hpp"
#include "core/text/text.hpp"
#include "core/text/utf8.hpp"
#include "transfer/links/headings.hpp"
#include "transfer/text/cell_time.hpp"
#include "transfer/text/cell_values.hpp"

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
        if (Result<Json> list = parse_json(text); list.ok()) {
            return std::move(*list);
        }
    }
    return read_list(text, list_marks);
}

Result<Json> read_typed_cell(std::string_view text, const LinkField& field, const ReadOptions& options) {
    const auto is_not = [&](std::string_view what) {
        return field_problem(field.name, concat("is ", quote(text), ", which is not ", what));
    };
    if (is_missing_value(text)) {
        return Json();
    }
    if (field.type == FieldType::time) {
        const auto time = read_cell_time(text, options.date_order.value_or(DateOrder::dmy), options.timezone);
        return time ? Result<Json>(format_time(*time)) : is_not("a date such as 2024-03-05 10:00:00 +01:00");
    }
    if (field.type == FieldType::has_secret) {
        return Json(read_switch(text).value_or(true));
    }
    if (field.type == FieldType::yes_or_no) {
        const std::optional<bool> on = read_switch(text);
        return on ? Result<Json>(*on) : is_not("true or false");
    }
    if (field.type == FieldType::nested) {
        Result<Json> value = parse_json(text);
        return value.ok() ? std::move(value) : is_not("JSON");
    }
    const std::optional<std::int64_t> count = read_count(text);
    if (!count) {
        return is_not("a whole number");
    }
    return field.type == FieldType::limit && *count == 0 ? Json() : Json(static_cast<std::uint64_t>(*count));
}

// Null for a cell that holds nothing.
Result<Json> read_cell(std::string_view cell, const LinkField& field, bool exact, const ReadOptions& options) {
    const bool is_free_text = field.type == FieldType::line || field.type == FieldType::text;
    const std::string_view text =
        without_formula_guard(exact && (is_free_text || field.name == "code") ? cell : trim(cell));
    // A code may well be "NULL".
    if (text.empty() || (!exact && field.name != "code" && (text == "NULL" || text == "null" || text == "\\N"))) {
        return Json();
    }
    switch (field.type) {
        case FieldType::name: return Json(text);
        case FieldType::line:
        case FieldType::text: {
            const std::string clean = with_controls_as_spaces(text, field.type == FieldType::text ? "\r\n\t" : "");
            return exact ? Json(clean) : Json(trim(clean));
        }
        case FieldType::list: return read_list_cell(text);
        default: return read_typed_cell(text, field, options);
    }
}

bool is_text_field(const LinkField& field) {
    return field.type == FieldType::line || field.type == FieldType::text || field.type == FieldType::list;
}

// A link is not worth losing over a cell that no visitor would notice. Under a click limit they would notice its count.
Refusal pass_over_error(const Cells& cells, std::size_t column, const TableLayout& layout, RowNotes& notes) {
    const std::string_view name = layout.columns[column]->name;
    const std::string error = quote(trim(cells[column]));
    const bool is_count = name == "clicks" && is_missing_value(layout.cell(cells, "max_clicks"));
    if (!is_count && !is_among(name, "title tags createdat updatedat")) {
        return field_problem(name, concat("is ", error, ", which is a formula's error and no value"));
    }
    notes.add(concat(is_count ? "the count of " : "", quote(name), " is not read, since it is the error ", error));
    return {};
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

// Shlink lists a code as it stands in the short URL. A query stays escaped in any code.
std::string unescaped_code(std::string_view text) {
    const std::string_view path = text.substr(0, text.find('?'));
    const std::string decoded = percent_decode(path);
    return is_utf8(decoded) && !contains(decoded, "?") ? concat(decoded, text.substr(path.size())) : std::string(text);
}

// In another program's table, a code may be written as its address.
Result<std::string> read_code_cell(const std::string& text, bool exact) {
    const std::optional<UrlParts> parts = split_url(text);
    const bool is_address =
        (parts && is_scheme(parts->scheme)) || (!exact && (text.starts_with('/') || text.starts_with('^')));
    const Result<ShortLink> link =
        is_address ? read_short_link(text) : ShortLink{"", exact ? text : unescaped_code(text)};
    return link.ok() ? Result<std::string>(link->code) : link.problem();
}

// All the short links that lead to the row's destination, the main one first.
Result<std::vector<ShortLink>> take_short_links(Json& fields, bool exact) {
    std::vector<ShortLink> links;
    const Json code = take_field(fields, "code");
    const Json short_url = take_field(fields, "short_url");
    const Json domain = take_field(fields, "domain");
    for (const Json& custom : take_field(fields, "custom_links")) {
        const std::string text = custom.is_string() ? custom.get<std::string>() : custom.dump();
        if (Refusal refusal = assign(links.emplace_back(), read_short_link(text))) {
            return *refusal;
        }
    }
    ShortLink link;
    Refusal refusal = short_url.is_null() ? Refusal() : assign(link, read_short_link(short_url.get<std::string>()));
    if (!code.is_null()) {
        refusal = assign(link.code, read_code_cell(code.get_ref<const std::string&>(), exact));
    }
    if (refusal) {
        return *refusal;
    }
    if (link.host.empty() && !domain.is_null()) {
        link.host = ascii_lower(domain.get<std::string>());
    }
    const auto is_it = [&](const ShortLink& other) { return other.code == link.code && other.host == link.host; };
    if ((!code.is_null() || !short_url.is_null()) && std::ranges::none_of(links, is_it)) {
        links.push_back(std::move(link));
    }
    return links;
}

std::string as_cell(const Json& value, FieldType type) {
    if (value.is_string() || value.empty()) {
        return value.is_string() ? value.get<std::string>() : "";
    }
    if (type == FieldType::list) {
        const auto items = value.get<std::vector<std::string>>();
        std::string text = join(items, "|");
        if (!text.starts_with('[') && read_list(text, list_marks) == items) {
            return text;
        }
    }
    return dump_json(value);
}

template <typename CellOf>
Cells exported_cells(CellOf cell_of) {
    Cells cells;
    for (const std::span<const LinkField> table : {link_fields(), std::span<const LinkField>(export_columns)}) {
        for (const LinkField& field : table) {
            if (field.csv.position > 0) {
                cells.resize(std::max(cells.size(), field.csv.position));
                cells[field.csv.position - 1] = cell_of(field);
            }
        }
    }
    return cells;
}

// From `2024-03-05T10:00:00.000123Z` to `2024-03-05T10:00:00Z` and 123.
void split_microseconds(Json& fields) {
    const std::string time = fields.value("created_at", "");
    if (const std::size_t dot = time.find('.'); dot != std::string::npos) {
        fields["created_at"] = time.substr(0, dot) + "Z";
        fields["created_microseconds"] = parse_integer(time.substr(dot + 1, 6)).value_or(0);
    }
}

Refusal join_microseconds(Json& fields) {
    constexpr std::int64_t per_second = 1'000'000;
    const Json cell = take_field(fields, "created_microseconds");
    if (cell.is_null() || !fields.value("created_at", Json()).is_string()) {
        return {};
    }
    const Result<std::int64_t> count = read_integer(cell, "created_microseconds", 0, per_second - 1);
    if (!count.ok()) {
        return count.problem();
    }
    auto& time = fields["created_at"].get_ref<std::string&>();
    time.insert(time.size() - 1, "." + concat(per_second + *count).substr(1));
    return {};
}

}  // namespace

Result<std::vector<Json>> links_in_row(const Cells& cells, const TableLayout& layout, const ReadOptions& options,
                                       RowNotes& notes) {
    const bool exact = layout.is_own();
    Json fields = Json::object();
    for (std::size_t i = 0; i < std::min(cells.size(), layout.columns.size()); ++i) {
        const LinkField* field = layout.columns[i];
        if (field != nullptr && is_spreadsheet_error(trim(cells[i])) && !(exact && is_text_field(*field))) {
            if (Refusal refusal = pass_over_error(cells, i, layout, notes)) {
                return *refusal;
            }
            continue;
        }
        Result<Json> value = field == nullptr ? Json() : read_cell(cells[i], *field, exact, options);
        if (!value.ok()) {
            return value.problem();
        }
        if (field != nullptr && (exact || !value->is_null())) {
            fields[std::string(field->name)] = std::move(*value);
        }
    }
    apply_side_columns(layout.side_columns, cells, fields, notes);
    if (layout.forwards_query) {
        fields["forward_query"] = true;
        fields.emplace("merge_query", true);
    }
    if (Refusal refusal = join_microseconds(fields)) {
        return *refusal;
    }
    const Result<std::vector<ShortLink>> short_links = take_short_links(fields, exact);
    if (!short_links.ok()) {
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

Refusal read_foreign_members(Json& fields, const ReadOptions& options, RowNotes& notes) {
    std::vector<std::pair<std::string, const LinkField*>> renamed;
    for (const auto& [name, value] : fields.get_ref<const Json::object_t&>()) {
        const auto known =
            find_link_field(name) == nullptr ? known_headings().find(plain_heading(name)) : known_headings().end();
        if (known != known_headings().end() && !value.is_structured() &&
            is_among(known->second.first->name, "enabled startsat expiresat expiredurl maxclicks haspassword") &&
            !fields.contains(known->second.first->name)) {
            renamed.emplace_back(name, known->second.first);
        }
    }
    for (const auto& [name, field] : renamed) {
        const Json value = take_field(fields, name.c_str());
        const std::string text = value.is_string() ? value.get<std::string>() : dump_json(value);
        if (Refusal refusal = assign(fields[std::string(field->name)], read_cell(text, *field, false, options))) {
            return refusal;
        }
    }
    apply_side_members(fields, notes);
    return {};
}

void append_csv_header(std::string& out, bool with_marks) {
    Cells cells = exported_cells([](const LinkField& field) { return std::string(field.name); });
    if (with_marks) {
        cells.emplace_back(export_mark_field);
    }
    append_csv_row(out, cells);
}

void append_csv_link(std::string& out, Json fields, std::string_view mark) {
    split_microseconds(fields);
    // A program that does not know the column "deleted" must not take the row for a link that works.
    fields.emplace("enabled", false);
    Cells cells = exported_cells([&](const LinkField& field) { return as_cell(fields[field.name], field.type); });
    cells.emplace_back(mark);
    append_csv_row(out, cells);
}

void append_json_link(std::string& out, const Json& fields, const std::string& mark) {
    out += concat(marked_line_start, dump_json(null_if_empty(mark)), ",", dump_json(fields).substr(1), "\n");
}

}  // namespace shortlink
