// The codes of deleted links: who may have one again, and how it is cleared for them. One thread, inside Committer.
#pragma once

#include <span>
#include <string>
#include <vector>

#include "core/base/problem.hpp"
#include "core/history/held_code.hpp"
#include "core/link/link.hpp"
#include "store/tables/log/transaction.hpp"

namespace shortlink {

// Whether a link of `owner` may have the code that `holder` has. That takes a deleted link of the same owner, and an
// admin unless the owner has deleted it.
Refusal check_reclaim(Connection& db, const Link& holder, const std::string& owner, bool is_admin);
Problem code_taken_by(const Link& holder);

// All that follows needs this check first. It refuses while the statistics of 1.0.0 are being converted.
Refusal check_statistics_can_move(Connection& db);

// Removes the tombstones, with all that the codes' next links would inherit. Their events stay in the list of all
// events, and their clicks in the totals across links.
void clear_codes(Transaction& transaction, std::span<const Link> tombstones);

// Leaves nothing of deleted links but bare tombstones, and not even those if it `frees` their codes. Returns all
// codes that they have had, for forget_erased_links().
std::vector<HeldCode> erase_deleted_links(Transaction& transaction, std::span<const Link> tombstones, bool frees,
                                          const std::string& actor);

// The part of erasing that has to search whole tables. It is for after the commit, when no writer waits for it.
void forget_erased_links(Connection& db, std::span<const HeldCode> codes);

}  // namespace shortlink
