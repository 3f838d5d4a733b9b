// Walks the keys of all links, deleted ones too, a page at a time. One thread, and not the event loop.
#pragma once

#include <cstddef>
#include <span>
#include <string>
#include <vector>

#include "store/sql/connection.hpp"
#include "store/sql/link_keys.hpp"

namespace shortlink {

// The `columns` of up to `limit` links that follow the key `after`, which is empty at first.
Rows read_links_after(Connection& db, std::string_view columns, const std::string& after, std::size_t limit);

// The `columns` of those of the keys that are links, in any order.
Rows read_links_with_keys(Connection& db, std::string_view columns, std::span<const std::string> keys);

// As read_links_after(), for the keys alone. Empty at the end.
std::vector<std::string> read_keys_after(Connection& db, const std::string& after, std::size_t limit);

// Only to be compared with an earlier answer. Empty while there is no such table, and on SQLite.
std::string when_links_table_was_made(Connection& db);

}  // namespace shortlink
