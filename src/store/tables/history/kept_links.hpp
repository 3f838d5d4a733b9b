// What is kept of deleted links, beside their tombstones in shortlink_links. No redirect reads it. Not on the event
// loop. Writes belong inside a transaction that holds the log's head.
#pragma once

#include <optional>
#include <span>
#include <unordered_map>
#include <vector>

#include "core/history/deleted_link.hpp"
#include "store/sql/connection.hpp"

namespace shortlink {

// Keeps each link whole, with its password's hash. Of a tombstone or a damaged link, it keeps only that it was deleted.
void keep_deleted_links(Connection& db, std::span<const Link* const> links, PreciseTime now);
void drop_kept_links(Connection& db, std::span<const std::string> keys);

// By link_key(). A link that was erased or renamed has no entry.
std::unordered_map<std::string, DeletedLink> load_kept_links(Connection& db, std::span<const std::string> keys);

// The latest deletion first, whose time the cursor holds. A page may end early, as other listings do.
DeletedLinkPage list_kept_links(Connection& db, const LinkFilter& filter, const std::optional<ListCursor>& after,
                                std::size_t limit);

// Those that are whole, the latest creation first.
std::vector<Link> kept_links_created_before(Connection& db, std::string_view space, const ListCursor& before,
                                            std::size_t limit);

// Needs no transaction. True if there may be more.
bool prune_kept_links(Connection& db, PreciseTime before, std::size_t limit);

}  // namespace shortlink
