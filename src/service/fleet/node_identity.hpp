// Who this node is. Reads and may write a file, so the event loop calls it only while its worker starts.
#pragma once

#include <string>

#include "core/settings/settings.hpp"

namespace shortlink {

// Made at the first call, and kept in the state path.
std::string node_id(const Settings& settings);

}  // namespace shortlink
