// shortlink_try and shortlink_lookup, which run before a location's content. Event loop only.
#pragma once

#include "nginx/base/ngx.hpp"

namespace shortlink {

// Once the configuration is read. Adds only those that it uses.
void add_phase_handlers(ngx_conf_t* cf);

}  // namespace shortlink
