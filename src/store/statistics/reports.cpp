#include "store/statistics/reports.hpp"

#include "clicks/summary/set_summaries.hpp"
#include "store/statistics/folding.hpp"
#include "store/tables/clicks/recent_clicks.hpp"

namespace shortlink {

Summary load_link_summary(Connection& db, const std::string& key, Time from, Time to) {
    const Subject subject = subject_of_link(key);
    Summary total;
    const auto read_folded = [&](Conversion /*done*/) {
        total = {};
        merge_tree(db, subject, from, to, total);
        merge_pieces(subject, load_link_inbox(db, key), from, to, total);
    };
    read_statistics(db, read_folded,
                    [&](const ClickSet& recent) { total.merge_run(summarise_link(recent, key, from, to)); });
    return total;
}

Summary load_selection_summary(Connection& db, std::string_view space, const std::vector<Selection>& selections,
                               Time from, Time to) {
    Summary total;
    const auto read_folded = [&](Conversion /*done*/) {
        total = {};
        for (const Selection& selection : selections) {
            merge_tree(db, selection.subject_in(space), from, to, total);
        }
    };
    read_statistics(db, read_folded, [&](const ClickSet& recent) {
        total.merge_run(summarise_selection(recent, space, selections, from, to));
    });
    return total;
}

}  // namespace shortlink
