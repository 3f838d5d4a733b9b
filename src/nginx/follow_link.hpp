// From a link that was found to the visitor's answer. Event loop only. Both return what a content handler returns.
#pragma once

#include "nginx/visit.hpp"

namespace shortlink {

// Once visit.record is set.
ngx_int_t follow_link(Visit& visit);

// Starts over with the link as a gate has just read it from the store.
ngx_int_t follow_reread_link(Visit& visit, const Link& link);

}  // namespace shortlink
