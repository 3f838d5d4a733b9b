// The two tables that recognise a repeated create, both keyed by a digest. Not on the event loop.
#pragma once

#include <span>
#include <string>
#include <unordered_map>

#include "core/history/held_code.hpp"
#include "store/sql/connection.hpp"
#include "store/tables/links/link_table.hpp"

namespace shortlink {

// From a digest of owner, URL and settings to the code that was last made for them. Edits leave it alone, so
// a reader checks that the link still fits.
using ReusableCodes = std::unordered_map<std::string, std::string>;

ReusableCodes load_reusable_codes(Connection& db, std::span<const std::string> digests);
void save_reusable_codes(Connection& db, const ReusableCodes& codes);

// It reads the whole table, so it is not for a transaction that holds the log's head.
ReusableCodes find_reusable_codes(Connection& db, std::span<const HeldCode> codes);
void drop_reusable_codes(Connection& db, const ReusableCodes& codes);
// A row does not say its namespace, so these are the links of all namespaces that have one of the codes.
LinksByKey load_links_named_in(Connection& db, const ReusableCodes& codes);

// What a request with an Idempotency-Key was answered.
struct Receipt {
    std::string request;  // A digest of its route and its body.
    std::string code;     // Empty for a batch as a whole.
    bool reused;
    // These tell the link from others that get its code later. 1.0.0's receipts lack both.
    std::string space{};
    PreciseTime link_created_at{};

    bool is_for(PreciseTime created_at) const { return space.empty() || link_created_at == created_at; }
};

using Receipts = std::unordered_map<std::string, Receipt>;

Receipts load_receipts(Connection& db, std::span<const std::string> digests);
void save_receipts(Connection& db, const Receipts& receipts, Time now);
// For links that were erased. It reads the whole table too.
void forget_receipts(Connection& db, std::span<const HeldCode> codes);
// True if there may be more.
bool prune_receipts(Connection& db, Time before, std::size_t limit);

}  // namespace shortlink
