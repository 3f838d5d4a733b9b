// The tables of a node's state file. One thread at a time; throws StoreError.
#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "cache/freshness.hpp"
#include "core/account/block.hpp"
#include "core/account/quota.hpp"
#include "core/link/change.hpp"
#include "store/sql/connection.hpp"

namespace shortlink {

// The file's one row of single values.
struct StateFacts {
    std::uint64_t store_id = 0;
    Position head = 0;
    Position reset_at = 0;
    PreciseTime contact{};
    std::string server{};
    std::optional<BlockEdition> blocks{};  // Empty while they are not known.
    std::int64_t saves = 0;
    std::chrono::microseconds skew{};
};

void create_state_tables(Connection& db);

StateFacts load_state_facts(Connection& db);
void save_state_facts(Connection& db, const StateFacts& facts);

// Returns how many edits the entries hold.
std::size_t save_known_edits(Connection& db, std::span<const LogEntry> entries);
std::vector<LogEntry> load_known_edits(Connection& db);
// Keeps about the newest `count`. Returns the position of the newest that it deleted, or zero.
Position prune_known_edits(Connection& db, std::size_t count);

void clear_known_blocks(Connection& db);
void save_known_blocks(Connection& db, std::span<const Block> blocks, Position position);
// Those that were saved with a later position, lifted ones included.
std::vector<Block> load_known_blocks(Connection& db, Position after);

void save_known_quota_uses(Connection& db, const QuotaUses& uses);
QuotaUses load_known_quota_uses(Connection& db);

}  // namespace shortlink
