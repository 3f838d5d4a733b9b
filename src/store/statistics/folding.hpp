// Folds uploads into the statistics of links and selections, and deletes them. Not on the event loop.
//
// A fold writes one row for each link, however many clicks that has, so fewer folds cost less. Any number of workers
// may try at once.
#pragma once

#include <span>

#include "store/tables/clicks/link_stats.hpp"
#include "store/tables/clicks/stats_head.hpp"
#include "store/tables/clicks/summary_tree.hpp"

namespace shortlink {

// Whether the uploads are many, or old, or no more seem to come.
bool is_fold_due(Connection& db, const StatsHead& head);

// Folds as many uploads as suit one transaction, unless those up to `last` are folded already. False in that case.
bool fold_once(Connection& db, Position last);

// Those that there are now, in transactions of its own.
void fold_all_uploads(Connection& db);

// Folds all, inside a transaction that has locked both heads.
void fold_under_lock(Connection& db);

// Adds to the links' rows, and to `trees` the pieces for which those have no room.
void add_link_pieces(Connection& db, std::vector<LinkAddition> links, TreeAdditions& trees);

Subject subject_of_link(std::string_view key);

}  // namespace shortlink
