// Listing links by their time of creation, with keyset paging. Not on the event loop.
#pragma once

#include <optional>

#include "core/link/listing.hpp"
#include "store/sql/connection.hpp"

namespace shortlink {

// Filters that the store has no index for make a call look at this many links at most. So a page can be short, or
// empty, and still have a next one.
inline constexpr std::size_t most_links_searched = 100'000;

LinkPage search_links(Connection& db, const LinkFilter& filter, std::optional<ListCursor> after, std::size_t limit);

// A page of the links at these places, as far as they still pass. One place more than `limit` shows that more follow.
LinkPage load_page(Connection& db, const LinkFilter& filter, std::vector<ListCursor> places, std::size_t limit);

// Found out from an index alone, and so false for a filter that only the links' rows can answer.
bool surely_lists_more_than(Connection& db, const LinkFilter& filter, bool with_deleted, std::size_t count);

}  // namespace shortlink
