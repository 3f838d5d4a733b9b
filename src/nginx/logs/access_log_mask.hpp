// Keeps the credentials of a query out of the access logs. The handlers of the log phase see a masked request, and
// all other phases, and upstream servers, see the real one. Event loop only.
#pragma once

#include "nginx/base/ngx.hpp"

namespace shortlink {

// Once in each worker, when every module has added its handler to the log phase.
void mask_access_logs(ngx_cycle_t* cycle);

}  // namespace shortlink
