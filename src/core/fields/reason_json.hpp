// A Reason as JSON. Any thread.
#pragma once

#include "core/base/json.hpp"

namespace shortlink {

// Adds the reason's name under `key`, and its `values` if it has any. Adds nothing for a reason without a name.
void add_reason(Json& object, const char* key, const Reason& reason);

}  // namespace shortlink
