// The codes that links had before they were renamed, by which late clicks and repeated requests find them. Not on the
// event loop. Writes belong inside a transaction that holds the log's head.
#pragma once

#include <span>
#include <string>
#include <vector>

#include "core/history/held_code.hpp"
#include "core/link/link.hpp"
#include "store/sql/connection.hpp"

namespace shortlink {

struct Rename {
    std::string old_key;
    std::string new_key;  // However often it was renamed since.
    PreciseTime link_created_at;
};

void note_rename(Connection& db, const Link& link, std::string_view new_code, PreciseTime now);
std::vector<HeldCode> load_former_codes(Connection& db, const Link& link);
// Brings over what a rename has left in the click log under the link's old codes. It needs no transaction.
void gather_logged_clicks(Connection& db, const Link& link);
std::vector<Rename> load_renames_from(Connection& db, std::span<const std::string> old_keys);
// For links that give up their codes.
void forget_renames_to(Connection& db, std::string_view space, std::span<const std::string> codes);
// Needs no transaction. True if there may be more.
bool prune_renames(Connection& db, PreciseTime before, std::size_t limit);

}  // namespace shortlink
