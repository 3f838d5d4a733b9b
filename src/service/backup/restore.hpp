// Loads a backup into an empty store, one block at a time. Not on the event loop; throws StoreError.
//
// A node keeps nothing between two blocks, so each may go to another one. A block that is sent twice counts once.
#pragma once

#include "service/backup/backups.hpp"
#include "store/sql/connection.hpp"
#include "transfer/backup/backup_blocks.hpp"

namespace shortlink {

Result<RestoreStage> restore_block(Connection& db, const BackupBlock& block);

}  // namespace shortlink
