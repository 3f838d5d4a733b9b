// Lists links by their clicks, imported ones included. Not on the event loop.
#pragma once

#include <optional>

#include "core/link/listing.hpp"
#include "store/search/search_index.hpp"
#include "store/sql/connection.hpp"

namespace shortlink {

// Most clicks first, and then by code, backwards. Among a few thousand links the order is up to date; among more it is
// that of the last fold. Like a search, a page may come back short and still have a next one.
RankedPage rank_links(Connection& db, SearchIndex& index, const LinkFilter& filter,
                      const std::optional<RankCursor>& after, std::size_t limit);

}  // namespace shortlink
