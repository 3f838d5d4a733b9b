// Listing what stays of deleted links, so that an export can keep their codes from being issued again.
// Not on the event loop.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "core/link/listing.hpp"
#include "store/sql/connection.hpp"

namespace shortlink {

// In the order of their codes, from the first after `after_code`.
std::vector<Link> list_deleted_links(Connection& db, std::string_view space, const Owners& owners,
                                     std::string_view after_code, std::size_t limit);

}  // namespace shortlink
