// The OpenAPI schemas of a link, made from the table of its fields. Any thread.
#pragma once

#include "core/base/json.hpp"

namespace shortlink {

// LinkOptions, LinkChanges, NewLink and Link, by name.
Json link_schemas();

}  // namespace shortlink
