// Writes summaries into the rows of store/stats_table.hpp, and reads a period back. Not on the event loop.
#pragma once

#include "clicks/batch_summaries.hpp"
#include "clicks/summary.hpp"
#include "store/stats_table.hpp"

namespace shortlink {

// Inside a transaction. Also raises the links' totals.
void save_summaries(Connection& db, const BatchSummaries& summaries);

// `from` and `to` are whole hours.
Summary load_summary(Connection& db, Subject subject, Time from, Time to);

}  // namespace shortlink
