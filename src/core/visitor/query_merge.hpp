// Merges a visitor's query into a destination's, as Shlink does. Any thread.
#pragma once

#include <string>
#include <string_view>

namespace shortlink {

// A parameter of `query` takes the place of all of the URL's that have its name. The others follow in their order.
// Names are compared decoded, but no byte of what is kept changes.
std::string with_merged_query(std::string_view url, std::string_view query);

}  // namespace shortlink
