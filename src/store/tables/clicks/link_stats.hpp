// The one row of statistics that a link has, and its place among the most clicked. Not on the event loop.
//
// The row holds the link's totals and an inbox of pieces, to which a fold appends without reading. Most links never
// need more. Only a link with several clicks also has a row in shortlink_ranks, so a first click writes no index.
#pragma once

#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "clicks/summary/click_set.hpp"
#include "store/sql/connection.hpp"

namespace shortlink {

inline constexpr std::int64_t fewest_ranked_clicks = 2;

// An inbox of this size, a link's or a tree's, is moved down into the tree.
inline constexpr std::size_t full_inbox_size = 4096;

// With the clicks that are not folded yet. One for each link_key(), in order.
std::vector<LinkTotals> load_totals(Connection& db, std::span<const std::string> keys);

// These two read only what is folded.
std::string load_link_inbox(Connection& db, const std::string& key);
// When each link's statistics were last erased, in order. Zero for never.
std::vector<PreciseTime> load_counts_from(Connection& db, std::span<const std::string> keys);

struct LinkAddition {
    std::string_view key;
    LinkTotals totals{};
    std::string_view pieces{};
    // Only where they change. The row keeps a copy, since they count towards the rank.
    std::optional<std::int64_t> imported_clicks{};
    std::int64_t imported_before = 0;
};

// All of these belong inside a transaction. Rows are locked in the order of their keys, so writers cannot deadlock.

// Each key once. Returns the keys whose inboxes are full.
std::vector<std::string> add_to_link_stats(Connection& db, std::vector<LinkAddition> additions);

// Keeps the links from being purged as idle, and counts no click.
void note_use(Connection& db, std::span<const std::string> keys, Time time);

// Empties the inboxes, and returns what they held, in order.
std::vector<std::string> take_link_inboxes(Connection& db, std::span<const std::string> keys);

// Sets the counted clicks back to none. Imported ones stay.
void reset_link_totals(Connection& db, const std::string& key, PreciseTime counts_from);

// The places among `keys` of the links that have a row.
std::vector<std::size_t> places_with_link_stats(Connection& db, std::span<const std::string> keys);
// Both with the link's rank.
void delete_link_stats(Connection& db, const std::string& key);
void rename_link_stats(Connection& db, const std::string& key, std::string_view new_code);

}  // namespace shortlink
