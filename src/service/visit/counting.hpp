// What is counted of a visit: a request in the metrics, and perhaps a click. Event loop only.
#pragma once

#include "service/clicks/click_pipeline.hpp"
#include "service/visit/decision.hpp"

namespace shortlink {

Outcome outcome_of(const Problem& problem);
Outcome outcome_of(const Interstitial& page);

// Once for each visit, when its outcome is set. A click is an outcome of ok, stale or preview.
void count_visit(const Visit& visit, Counters& counters, ClickPipeline& clicks, PreciseTime now);

// The short URL's utm_source, or else the link's channel.
std::string_view channel_of(const Visit& visit);

}  // namespace shortlink
