// nginx's loader compares only a version and a few options. Distributions patch fields into the structs of the same
// version, so the module also compares its own idea of them with what the running nginx shows. While nginx parses.
#pragma once

#include "nginx/base/ngx.hpp"

namespace shortlink {

// For the preconfiguration hook. Logs the cause, and returns NGX_ERROR, if the module was built for another nginx.
ngx_int_t check_layout(ngx_conf_t* cf) noexcept;

}  // namespace shortlink
