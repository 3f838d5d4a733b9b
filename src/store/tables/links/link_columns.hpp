// A link to and from a row of shortlink_links, by the table of its fields. Any thread.
#pragma once

#include <string>

#include "core/link/link.hpp"
#include "store/sql/row_updater.hpp"

namespace shortlink {

// The names of all columns, with commas between them. The next two functions keep their order.
std::string link_columns();
Link read_link_columns(Row& row);
// Adds values, and no text.
void add_link_values(Sql& sql, const Link& link);

// What makes the row of `before` that of `after`. Namespace, code and key_id stay.
Assignments changed_link_columns(const Link& before, const Link& after);

}  // namespace shortlink
