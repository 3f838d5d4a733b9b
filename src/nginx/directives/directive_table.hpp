// Every directive's name, context and number of arguments.
#pragma once

#include "nginx/base/ngx.hpp"

namespace shortlink {

// Ended by a null entry.
ngx_command_t* directive_table();

}  // namespace shortlink
