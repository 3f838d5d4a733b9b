// A row of a table, to and from a link's fields as JSON Lines has them. Any thread.
#pragma once

#include <string>
#include <vector>

#include "core/base/json.hpp"
#include "transfer/links/table_layout.hpp"

namespace shortlink {

// Usually one link. A row of Bitly's also has custom links, of which the first gets the clicks. A field "domain"
// holds the host of the old short link, where the row tells it.
Result<std::vector<Json>> links_in_row(const Cells& cells, const TableLayout& layout, const ReadOptions& options,
                                       RowNotes& notes);

// Reads what another shortener's JSON says about when and for whom a link works, such as `expiresAt` or `archived`.
Refusal read_foreign_members(Json& fields, const ReadOptions& options, RowNotes& notes);

// An export that has no row to carry its marks goes without their column.
void append_csv_header(std::string& out, bool with_marks = true);
// `fields` are a live or a deleted link's, as JSON Lines has them.
void append_csv_link(std::string& out, Json fields, std::string_view mark);
void append_json_link(std::string& out, const Json& fields, const std::string& mark);

}  // namespace shortlink
