// The keys under which links are offered for reuse. One thread, and not the event loop.
#pragma once

#include <span>
#include <string>

#include "core/history/held_code.hpp"
#include "core/link/draft.hpp"
#include "store/tables/log/transaction.hpp"

namespace shortlink {

// The key under which a checked draft looks for a link to reuse. Empty if it reuses none.
std::string reuse_digest_of(const Draft& draft, bool is_alias);
// 1.0.0 stored its keys with the tags and the viewers in the order of the request. Empty where that is the same key.
std::string released_digest_of(const Draft& draft, bool is_alias);

// For links that were erased. It reads all keys, so it is not for a transaction that holds the log's head.
void withdraw_offers(Connection& db, std::span<const HeldCode> codes);

// Both belong inside a transaction that holds the log's head, and leave a key to a link that still answers it.

// For a create with the same fields and the location's own kind of code, and for YOURLS's API by the URL.
void offer_imported_links(Connection& db, std::span<const Link* const> links, const Policy& policy, Time now);
// A link that was on offer stays so, as it is now.
void offer_edited_links(Transaction& transaction);

}  // namespace shortlink
