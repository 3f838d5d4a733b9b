// Walks the keys of all links, deleted ones too, a page at a time. One thread, and not the event loop.
#pragma once

#include <cstddef>
#include <string>
#include <vector>

#include "store/connection.hpp"

namespace shortlink {

// Up to `limit` link keys that follow `after`, which is empty at first. Empty at the end.
std::vector<std::string> read_keys_after(Connection& db, const std::string& after, std::size_t limit);

}  // namespace shortlink
