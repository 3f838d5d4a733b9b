// A link's `preview` as JSON, the same in the API and in the store. Any thread.
#pragma once

#include "core/base/json.hpp"
#include "core/link/link.hpp"

namespace shortlink {

// Null is no card.
Result<Card> read_card_json(const Json& value);
Json card_to_json(const Card& card);

}  // namespace shortlink
