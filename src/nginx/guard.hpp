// Blocks, rate limits, quotas and private links, as they apply to a request. Event loop only.
#pragma once

#include "nginx/visit.hpp"

namespace shortlink {

// First in every redirect and API request: address blocks and shortlink_limit.
inline Refusal admit_client(ngx_http_request_t* /*r*/, const LocationConf& /*conf*/) { return {}; }

// For every link that would redirect, also to its expired_url, once visit.destination is chosen: blocked
// owners and domains, quotas, and viewers.
inline Verdict access_gate(Visit& /*visit*/) { return {}; }

}  // namespace shortlink
