// Metrics and clicks. Event loop only.
#pragma once

#include "nginx/visit.hpp"

namespace shortlink {

// Once for each visit, when its outcome is set. A click is an outcome of ok, stale or preview.
void observe_visit(const Visit& visit);

// For a visit that missed shared memory, when Redis or the store has answered, or the wait is given up.
void observe_lookup(const Visit& visit, std::chrono::nanoseconds time);

}  // namespace shortlink
