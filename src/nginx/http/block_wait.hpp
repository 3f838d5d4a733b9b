// Keeps a request waiting while this worker loads the changes to blocks that the node knows of. Event loop only.
#pragma once

#include "core/base/problem.hpp"
#include "nginx/base/ngx.hpp"

namespace shortlink {

// `failure` is empty if the list of blocks may be used. Returns what a content handler returns.
using AfterBlocks = ngx_int_t (*)(ngx_http_request_t*, const Refusal& failure);

// The handler returns what this returns.
ngx_int_t await_blocks(ngx_http_request_t* r, AfterBlocks next);

}  // namespace shortlink
