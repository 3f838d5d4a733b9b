// Reading and writing links, with the side tables that index them. Not on the event loop.
// Writes belong inside a transaction that holds the log's head.
#pragma once

#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "core/link/link.hpp"
#include "store/sql/connection.hpp"
#include "store/sql/link_keys.hpp"

namespace shortlink {

// By link_key().
using LinksByKey = std::unordered_map<std::string, Link>;

// Deleted links are included. One statement for each thousand keys.
LinksByKey load_links(Connection& db, std::span<const std::string> keys);
std::optional<Link> load_link(Connection& db, const std::string& key);
// The first links whose keys start with that text.
std::vector<Link> load_links_under(Connection& db, const std::string& start, std::size_t limit);
// The oldest of those that are not deleted.
std::vector<Link> load_links_of(Connection& db, std::string_view space, std::string_view owner, std::size_t limit);
// The keys of the links that have `ignore_case` and any spelling of one of these keys.
std::vector<std::string> keys_that_ignore_case(Connection& db, std::span<const std::string> keys);
// Links whose rows meet `condition`, which goes on from `WHERE`.
std::vector<Link> select_links(Connection& db, const Sql& condition);

// Fills in counted_clicks, and the times of the first and the last.
void load_clicks(Connection& db, std::span<Link* const> links);
void load_clicks(Connection& db, std::vector<Link>& links);

void insert_links(Connection& db, std::span<const Link* const> links);

struct LinkUpdate {
    Link before;  // As it is stored, since only what differs is written.
    Link after;
};

// Each link once.
void update_links(Connection& db, std::span<const LinkUpdate> updates);
void update_link(Connection& db, const Link& before, const Link& after);
// The same for a link that gets another code, which no row may have. Its statistics must have been moved.
void rename_link(Connection& db, const Link& before, const Link& after);

// These two count no link as made or deleted. The new row has only a code, an owner, and whether it is released.
void insert_bare_tombstone(Connection& db, const Link& link, Time now);
void remove_tombstones(Connection& db, std::span<const Link> tombstones);

// What stays of a deleted link: its code, its owner, and its external id with the campaign in which that holds.
Link tombstone_of(const Link& link, Time now);

enum class LabelKind { tag, campaign, folded_code };
// The key of a label in shortlink_labels.
std::string label_digest(LabelKind kind, std::string_view text);

}  // namespace shortlink
