// Blocks, rate limits, quotas and private links, as they apply to a request. Event loop only.
#pragma once

#include "nginx/visit.hpp"

namespace shortlink {

// Before a location's handler. If the node knows of changes to blocks that this worker has yet to load, a redirect
// or an API request waits for them, and is handed to the handler afterwards.
Verdict await_blocks(ngx_http_request_t* r);

// First in every redirect and API request: address blocks and shortlink_limit.
Refusal admit_client(ngx_http_request_t* r, const LocationConf& conf);

// For every link that would redirect, also to its expired_url, once visit.destination is chosen: blocked
// owners and domains, quotas, and viewers.
Verdict access_gate(Visit& visit);

}  // namespace shortlink
