// Finding links by `external_id`. Only a link that has one has a row for it, in shortlink_labels, and keeps that row
// while it is deleted. Not on the event loop. Writes belong inside a transaction that holds the log's head.
#pragma once

#include <optional>
#include <span>
#include <string>
#include <unordered_map>

#include "core/fields/identity.hpp"
#include "core/link/listing.hpp"
#include "store/sql/connection.hpp"

namespace shortlink {

// By identity_of().
using LinksByIdentity = std::unordered_map<std::string, Link>;

// The stored links, deleted ones included, that have the identity of one of these. Their clicks are not loaded.
LinksByIdentity load_links_like(Connection& db, std::span<const Link* const> links);

// A page for a filter that has an external id.
LinkPage list_by_external_id(Connection& db, const LinkFilter& filter, const std::optional<ListCursor>& after,
                             std::size_t limit);

void index_external_ids(Connection& db, std::span<const Link* const> links);
void unindex_external_id(Connection& db, const Link& link);

}  // namespace shortlink
