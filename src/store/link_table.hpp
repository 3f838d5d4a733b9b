// Reading and writing links, with the side tables that index them. Not on the event loop.
// Writes belong inside a transaction that holds the log's head.
#pragma once

#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "core/link.hpp"
#include "store/connection.hpp"

namespace shortlink {

// By link_key().
using LinksByKey = std::unordered_map<std::string, Link>;

// `(namespace = ? AND code IN (...) OR ...)` for link keys, of which there must be at least one.
void add_key_condition(Sql& sql, std::span<const std::string> keys);

// Deleted links are included. One statement for each thousand keys.
LinksByKey load_links(Connection& db, std::span<const std::string> keys);
std::optional<Link> load_link(Connection& db, const std::string& key);
// Links whose rows meet `condition`, which goes on from `WHERE`.
std::vector<Link> select_links(Connection& db, const Sql& condition);

// Fills in counted_clicks.
void load_clicks(Connection& db, std::span<Link* const> links);

void insert_links(Connection& db, std::span<const Link* const> links);

// Writes spent_clicks only where it differs from `before`'s, since redirects raise it without the log's lock.
void update_link(Connection& db, const Link& before, const Link& after);

// What stays of a deleted link: its code and its owner.
Link tombstone_of(const Link& link, Time now);

enum class LabelKind { tag, campaign };
// The key of a tag or a campaign in shortlink_labels.
std::string label_digest(LabelKind kind, std::string_view text);

}  // namespace shortlink
