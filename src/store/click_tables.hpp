// The click log, and the receipts of the spool files that are stored. Not on the event loop.
#pragma once

#include <optional>
#include <set>
#include <span>
#include <string>
#include <vector>

#include "core/link.hpp"
#include "core/logged_click.hpp"
#include "store/connection.hpp"

namespace shortlink {

std::uint64_t load_visitor_key(Connection& db);

// Those of `names` that have a receipt.
std::set<std::string> find_stored_files(Connection& db, std::span<const std::string> names);
// Throws if one is there already, which is what makes a file count once.
void insert_file_receipts(Connection& db, std::span<const std::string> names, Time keep_until);
void shorten_file_receipts(Connection& db, std::span<const std::string> names, Time keep_until);

void insert_logged_clicks(Connection& db, std::span<const LoggedClick> clicks);
// Newest first, from before `below` back to `from`.
std::vector<LoggedClick> load_logged_clicks(Connection& db, const Link& link, Time from, ClickCursor below,
                                            std::size_t limit);
std::uint64_t count_logged_clicks(Connection& db, const Link& link, Time from, Time to);

// Each deletes about `limit` rows, and is true if there may be more.
bool prune_file_receipts(Connection& db, Time now, std::size_t limit);
bool prune_logged_clicks(Connection& db, PreciseTime before, std::size_t limit);

}  // namespace shortlink
