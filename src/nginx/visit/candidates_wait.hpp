// Asks for several keys at once, to learn which of them have a link. Event loop only.
#pragma once

#include <chrono>

#include "nginx/visit/nginx_visit.hpp"
#include "service/visit/decision.hpp"

namespace shortlink {

// Calls take_candidates(), and then `go_on`. Both return what a content handler returns.
ngx_int_t await_candidates(NginxVisit& request, const WaitForCandidates& wait, std::chrono::milliseconds timeout,
                           ngx_int_t (*go_on)(NginxVisit&));

}  // namespace shortlink
