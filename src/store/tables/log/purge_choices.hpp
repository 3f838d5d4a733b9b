// The ages that each node's shortlink_purge states. They hold for the whole store, also while that node is down.
// Not on the event loop.
#pragma once

#include <map>
#include <string>

#include "core/settings/purge_ages.hpp"
#include "store/sql/connection.hpp"

namespace shortlink {

// By the node's id. A node that states nothing is left out.
using PurgeChoices = std::map<std::string, PurgeAges>;

PurgeChoices load_purge_choices(Connection& db);

// Inside a transaction. Replaces all that the node has stated before.
void save_purge_choice(Connection& db, std::string_view node, std::string_view host, const PurgeAges& ages);

}  // namespace shortlink
