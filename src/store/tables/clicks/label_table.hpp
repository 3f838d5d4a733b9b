// The labels that a link's pieces name by an id. Only erasing reads them. Not on the event loop.
#pragma once

#include <cstdint>
#include <map>
#include <string>

#include "store/sql/connection.hpp"

namespace shortlink {

// The texts are those of ClickLabels::encode().
void save_click_labels(Connection& db, const std::map<std::uint64_t, std::string>& labels);
// Empty if there are none with that id.
std::string load_click_labels(Connection& db, std::uint64_t id);
void delete_click_labels(Connection& db, std::uint64_t id);

}  // namespace shortlink
