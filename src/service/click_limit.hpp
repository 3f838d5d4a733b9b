// Spending the clicks of a link with max_clicks. Any thread but the event loop; throws StoreError.
#pragma once

#include <optional>
#include <string>

#include "core/link.hpp"
#include "service/node.hpp"

namespace shortlink {

// Empty if a click was spent. Otherwise the link as it is by now: used up, withdrawn, or with another limit.
// A spend whose outcome is unknown throws, and is never repeated: a click may be lost, but none is won.
std::optional<Link> spend_click(Node& node, const std::string& key);

// The link as the store has it, or a deleted one if it has none.
Link reread_link(Connection& db, const std::string& key);

}  // namespace shortlink
