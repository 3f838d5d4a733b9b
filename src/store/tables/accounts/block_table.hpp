// Reading and writing blocks. Not on the event loop. Writes belong inside a transaction that holds the log's head.
#pragma once

#include <map>

#include "core/account/block.hpp"
#include "core/link/link.hpp"
#include "store/sql/connection.hpp"

namespace shortlink {

// Blocks that are in force, by id.
std::map<std::int64_t, Block> load_blocks(Connection& db, std::span<const std::int64_t> ids);
// Oldest change first, lifted blocks included.
BlockPage load_block_changes(Connection& db, BlockCursor after, std::size_t limit);
// Addresses and domains that are blocked, newest first.
BlockPage load_newest_blocks(Connection& db, const std::optional<BlockCursor>& before, std::size_t limit);

// `position` is that of the transaction's log entry.
void save_blocks(Connection& db, std::span<const Block> blocks, Position position);

}  // namespace shortlink
