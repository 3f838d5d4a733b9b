// Whether a request is the one that its Idempotency-Key was first sent with. Any thread but the event loop.
#pragma once

#include "core/base/problem.hpp"
#include "core/link/draft.hpp"
#include "store/store.hpp"
#include "store/tables/links/repeat_tables.hpp"

namespace shortlink {

// Each has the code that its link has now, if that was renamed.
Receipts load_current_receipts(Connection& db, std::span<const std::string> keys);

// Refuses the request if one of its parts has another request's receipt.
Refusal check_receipts(const KeyedRequest& request, const Receipts& receipts);

// The same from the store. It may have to check passwords, which is too slow for a transaction. Throws StoreError.
Refusal check_stored_receipts(Store& store, std::string_view space, const KeyedRequest& request);

// Whether it is the refusal of those two.
bool is_misused_key(const Problem& problem);

}  // namespace shortlink
