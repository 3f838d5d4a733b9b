// Link keys in the statements of any table that has the columns namespace and code. Any thread.
#pragma once

#include <span>
#include <string>

#include "core/link/listing.hpp"
#include "store/sql/connection.hpp"

namespace shortlink {

// `(namespace = ? AND code IN (...) OR ...)` for link keys, of which there must be at least one.
void add_key_condition(Sql& sql, std::span<const std::string> keys);

// From 1,000 values on, MariaDB turns a list into a subquery.
inline constexpr std::size_t keys_in_one_condition = 500;

// Ends `start` with that condition, for some keys at a time. No statement is sent for none.
void execute_for_keys(Connection& db, const Sql& start, std::span<const std::string> keys);

// ` AND ...` for the rows that come before the cursor, in the order of that column and the code.
Sql before_cursor(std::string_view time_column, const ListCursor& cursor);

// ` AND owner IN (...)`, or nothing for all owners.
Sql owned_by(const Owners& owners);

// Takes a row's next two columns, which are a namespace and a code.
std::string take_link_key(Row& row);

}  // namespace shortlink
