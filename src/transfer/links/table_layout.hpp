// Which column of a table holds which field of a link, by the headings that shorteners and people use. Any thread.
#pragma once

#include <array>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "core/fields/link_fields.hpp"
#include "transfer/links/export_marks.hpp"
#include "transfer/links/side_columns.hpp"
#include "transfer/text/csv.hpp"
#include "transfer/text/read_options.hpp"

namespace shortlink {

// Columns of our own export that are no fields of a link in the API. Their positions go on from those of link_fields().
inline constexpr std::array export_columns{
    // A spreadsheet would round them away in the column of the time.
    LinkField{.name = "created_microseconds", .type = FieldType::count, .csv = {23}},
    LinkField{.name = "password_hash", .type = FieldType::name, .csv = {24}},
    LinkField{.name = "deleted", .type = FieldType::yes_or_no, .csv = {25}},
    LinkField{.name = "blocks", .type = FieldType::list, .csv = {26}},
    // It has no position, and always comes last, so that a row which is cut anywhere loses it.
    LinkField{.name = export_mark_field, .type = FieldType::name},
};

struct TableLayout {
    char separator = ',';
    Cells header{};                           // Empty for a file that has none.
    std::vector<const LinkField*> columns{};  // Null where a column is no field.
    std::vector<SideColumn> side_columns{};
    bool forwards_query = false;  // As the shortener did that the table is from.

    bool has(std::string_view field) const;
    // Empty if the table or the row has no such cell.
    std::string_view cell(const Cells& row, std::string_view field) const;
    // With the white space around it.
    std::string_view whole_cell(const Cells& row, std::string_view field) const;
    // Whether this is our own export, whose cells mean exactly what they say.
    bool is_own() const { return has(export_mark_field) || (has("spent_clicks") && has("forward_query")); }
};

// Looks for the header among the first lines, and leaves `lines` below it. Empty for a plain list of URLs.
Result<std::optional<TableLayout>> find_table_layout(TextLines& lines, const ReadOptions& options);

}  // namespace shortlink
