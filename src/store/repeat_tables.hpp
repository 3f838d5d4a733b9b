// The two tables that recognise a repeated create, both keyed by a digest. Not on the event loop.
#pragma once

#include <span>
#include <string>
#include <unordered_map>

#include "store/connection.hpp"

namespace shortlink {

// From a digest of owner, URL and settings to the code that was last made for them. Edits leave it alone, so
// a reader checks that the link still fits.
using ReusableCodes = std::unordered_map<std::string, std::string>;

ReusableCodes load_reusable_codes(Connection& db, std::span<const std::string> digests);
void save_reusable_codes(Connection& db, const ReusableCodes& codes);

// What a request with an Idempotency-Key was answered.
struct Receipt {
    std::string request;  // A digest of its body.
    std::string code;
    bool reused;
};

using Receipts = std::unordered_map<std::string, Receipt>;

Receipts load_receipts(Connection& db, std::span<const std::string> digests);
void save_receipts(Connection& db, const Receipts& receipts, Time now);
// True if there may be more.
bool prune_receipts(Connection& db, Time before, std::size_t limit);

}  // namespace shortlink
