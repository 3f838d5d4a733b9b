// The click log, and the receipts of the spool files that are stored. Not on the event loop.
#pragma once

#include <optional>
#include <set>
#include <span>
#include <string>
#include <vector>

#include "core/link/link.hpp"
#include "core/visitor/logged_click.hpp"
#include "store/sql/connection.hpp"

namespace shortlink {

// Those of `names` that have a receipt.
std::set<std::string> find_stored_files(Connection& db, std::span<const std::string> names);
// Throws if one is there already, which is what makes a file count once.
void insert_file_receipts(Connection& db, std::span<const std::string> names, Time keep_until);
void shorten_file_receipts(Connection& db, std::span<const std::string> names, Time keep_until);

void insert_logged_clicks(Connection& db, std::span<const LoggedClick* const> clicks);
// Newest first, from before `below` back to `from`.
std::vector<LoggedClick> load_logged_clicks(Connection& db, const Link& link, Time from, ClickCursor below,
                                            std::size_t limit);
std::uint64_t count_logged_clicks(Connection& db, const Link& link, Time from, Time to);

// Each takes one batch of the link's clicks from before that time, and is true if there may be more.
bool delete_logged_clicks(Connection& db, const Link& link, PreciseTime before);
bool move_logged_clicks(Connection& db, const Link& link, std::string_view new_code, PreciseTime before);

// Each deletes about `limit` rows, and is true if there may be more.
bool prune_file_receipts(Connection& db, Time now, std::size_t limit);
bool prune_logged_clicks(Connection& db, PreciseTime before, std::size_t limit);

}  // namespace shortlink
