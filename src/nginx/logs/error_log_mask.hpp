// Keeps the credentials of a query out of every line of the error logs, nginx's own too. Each line is masked as it is
// written, so this works before a request has reached any phase, and leaves the request as it is.
#pragma once

#include <span>

#include "nginx/base/ngx.hpp"

namespace shortlink {

// Once in each worker, before it starts a thread. `logs` are those of the servers and locations.
void mask_error_logs(ngx_cycle_t* cycle, std::span<ngx_log_t* const> logs);

}  // namespace shortlink
