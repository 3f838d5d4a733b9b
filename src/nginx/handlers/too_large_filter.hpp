// nginx refuses a body that is too large before any handler runs. For API locations, this filter puts the API's
// own error in place of nginx's HTML page. Event loop only.
#pragma once

#include "nginx/base/ngx.hpp"

namespace shortlink {

ngx_int_t add_too_large_filter(ngx_conf_t* cf) noexcept;

}  // namespace shortlink
