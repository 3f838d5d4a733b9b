// Finds links in the search index. One thread, inside a transaction.
#pragma once

#include <functional>

#include "store/search/index_entry.hpp"
#include "store/search/index_file.hpp"

namespace shortlink {

// The places of the first links after `after` that pass the filter, in its order.
std::vector<ListCursor> find_first_entries(IndexFile& file, const LinkFilter& filter,
                                           const std::optional<ListCursor>& after, std::size_t count);

// In any order, until `take` returns false.
void find_all_entries(IndexFile& file, const LinkFilter& filter, const std::function<bool(const IndexEntry&)>& take);

}  // namespace shortlink
