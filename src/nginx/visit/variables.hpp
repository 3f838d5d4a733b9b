// The $shortlink_* variables.
#pragma once

#include "nginx/base/ngx.hpp"

namespace shortlink {

ngx_int_t add_variables(ngx_conf_t* cf) noexcept;

}  // namespace shortlink
