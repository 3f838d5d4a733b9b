// Where a link sends this visitor. Event loop only.
#pragma once

#include "service/visit/visit.hpp"

namespace shortlink {

// The URL of the first rule that holds, or else the link's own.
std::string_view choose_destination(const Visit& visit);

// The visit's destination, with the visitor's query if the link forwards that.
std::string_view target_of(const Visit& visit);

}  // namespace shortlink
