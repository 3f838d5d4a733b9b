// A row of a table, to and from a link's fields as JSON Lines has them. Any thread.
#pragma once

#include <string>
#include <vector>

#include "core/json.hpp"
#include "core/transfer/table_layout.hpp"

namespace shortlink {

// Usually one link. A row of Bitly's also has custom links, of which the first gets the clicks. A field "domain"
// holds the host of the old short link, where the row tells it.
Result<std::vector<Json>> links_in_row(const Cells& cells, const TableLayout& layout, const ReadOptions& options);

void append_csv_header(std::string& out);
void append_csv_link(std::string& out, const Json& fields);

}  // namespace shortlink
