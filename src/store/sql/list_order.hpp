// Reads the indexes that end in `created_us, code`, in the order of a listing. Not on the event loop.
#pragma once

#include <optional>
#include <vector>

#include "core/link/listing.hpp"
#include "store/sql/connection.hpp"

namespace shortlink {

// ` AND ...` for the entries that a listing reaches after `place`.
Sql beyond(const LinkFilter& filter, const ListCursor& place);

// `from` is `FROM ... WHERE ...`.
std::vector<ListCursor> first_in(Connection& db, const LinkFilter& filter, const Sql& from, std::size_t count);

// ` FROM ... WHERE ...` for the entries of these owners after a cursor. Deleted links are among them.
Sql owners_index(const Dialect& dialect, const LinkFilter& filter, const Owners& owners,
                 const std::optional<ListCursor>& after);

// The first links of the filter's owners, in a time that does not depend on how many links they have.
std::vector<ListCursor> first_of_owners(Connection& db, const LinkFilter& filter,
                                        const std::optional<ListCursor>& after, std::size_t count);

}  // namespace shortlink
