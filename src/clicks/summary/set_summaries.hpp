// Turns a ClickSet into pieces: those of all its subjects for a fold, or those of one for a report. Any thread.
#pragma once

#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "clicks/summary/click_set.hpp"

namespace shortlink {

// Pieces, as summary_format.hpp has them.
using RunsBySubject = std::map<Subject, std::string>;

struct SetSummaries {
    // By the link's number. A link has a piece for each quarter hour and each set of labels, so that its clicks can be
    // taken out of the selections again.
    std::vector<std::string> links;
    RunsBySubject selections;
    // What ClickLabels::encode() gave, by the id that the links' pieces name.
    std::map<std::uint64_t, std::string> labels;
};

// The secret keeps users from choosing labels that have the same id.
SetSummaries summarise(const ClickSet& clicks, std::uint64_t store_secret);

// Both return a run, of the clicks from `from` up to `to`.
std::string summarise_link(const ClickSet& clicks, std::string_view key, Time from, Time to);
std::string summarise_selection(const ClickSet& clicks, std::string_view space,
                                const std::vector<Selection>& selections, Time from, Time to);

}  // namespace shortlink
