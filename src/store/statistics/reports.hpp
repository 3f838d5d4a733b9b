// A subject's clicks in a period, folded or not. `from` and `to` are whole quarter hours. Not on the event loop.
#pragma once

#include "clicks/summary/click_labels.hpp"
#include "clicks/summary/summary.hpp"
#include "store/sql/connection.hpp"

namespace shortlink {

Summary load_link_summary(Connection& db, const std::string& key, Time from, Time to);
// The sum of selections that share no click.
Summary load_selection_summary(Connection& db, std::string_view space, const std::vector<Selection>& selections,
                               Time from, Time to);

}  // namespace shortlink
