// Asks nginx for the shared memory, and keeps it across reloads. In the master, while nginx parses.
#pragma once

#include "nginx/conf/conf.hpp"

namespace shortlink {

// Sets conf.shared_memory by the time that workers start.
void add_shared_zone(ngx_conf_t* cf, MainConf& conf);

}  // namespace shortlink
