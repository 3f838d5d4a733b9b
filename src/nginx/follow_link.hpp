// From a link that was found to the visitor's answer. Event loop only.
#pragma once

#include "nginx/visit.hpp"

namespace shortlink {

// Once visit.record is set. Returns what a content handler returns.
ngx_int_t follow_link(Visit& visit);

}  // namespace shortlink
