// Other shorteners' columns that are no field of ours, but change what a visitor gets: a destination for one device or
// country, or a mark that the link was archived, expired or protected. Any thread.
#pragma once

#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "core/base/json.hpp"
#include "transfer/links/row_notes.hpp"
#include "transfer/text/csv.hpp"

namespace shortlink {

struct SideColumn {
    // In the order in which they apply, since the first rule that fits a visitor wins.
    enum class Kind { ios, android, mobile, desktop, countries, status, stops_if_set, stops_unless_set };

    Kind kind;
    std::size_t place;
    std::string heading;
};

// Among the headings of the columns that are not read otherwise. The rest must be empty.
std::vector<SideColumn> find_side_columns(const Cells& headings);

// Adds rules to a link's fields, or disables the link and notes why.
void apply_side_columns(std::span<const SideColumn> columns, const Cells& row, Json& fields, RowNotes& notes);

// The same for the members of a JSON object that are not ours. Those that it reads are taken out.
void apply_side_members(Json& fields, RowNotes& notes);

}  // namespace shortlink
