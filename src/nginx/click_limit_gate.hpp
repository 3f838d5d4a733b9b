// max_clicks. Event loop only.
#pragma once

#include "nginx/visit.hpp"

namespace shortlink {

// For a link with a limit: shows HEAD and previews a page, and lets others pass once the store has spent a click.
Verdict spend_visit_click(Visit& visit);

inline Verdict click_limit_gate(Visit& visit) {
    return visit.record.click_limited && !visit.link_has_ended ? spend_visit_click(visit) : Verdict();
}

}  // namespace shortlink
