// Finding expired and idle links, a bounded number at a time. Not on the event loop.
#pragma once

#include <span>
#include <string>
#include <unordered_map>
#include <vector>

#include "core/link/link.hpp"
#include "store/sql/connection.hpp"

namespace shortlink {

// A row of shortlink_expiries.
struct Expiry {
    Time time;
    std::string key;  // A link_key().
};

// The earliest ones, up to `time`.
std::vector<Expiry> find_expiries(Connection& db, Time time, std::size_t limit);
// An edit of the link puts it back.
void forget_expiry(Connection& db, const Expiry& expiry);
void remember_expiry(Connection& db, const Expiry& expiry);

// When each link was last visited, handed out again or imported, by link_key(). One that never was is left out.
std::unordered_map<std::string, Time> load_last_clicks(Connection& db, std::span<const std::string> keys);

// For links that were just inserted. One that brings an old updated_at along may have been clicked yesterday,
// where it came from, so its idle time starts now.
void restart_idle_time(Connection& db, std::span<const Link* const> links, Time now);

// How far the nodes have come in their shared walk over all links.
struct Walk {
    std::string last_key;  // Empty between two walks.
    PreciseTime stepped_at;
};

Walk read_walk(Connection& db);
// False if another worker has moved it since `from` was read.
bool move_walk(Connection& db, const Walk& from, const Walk& to);

struct WalkStep {
    std::vector<std::string> untouched;  // Neither deleted, nor edited or clicked after the time in question.
    std::string last_key;                // Empty at the end of the table.
};

// Looks at up to `limit` links after the key `after`.
WalkStep find_untouched(Connection& db, const std::string& after, Time time, std::size_t limit);

}  // namespace shortlink
