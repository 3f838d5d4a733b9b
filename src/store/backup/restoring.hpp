// The statements of a restore. Not on the event loop.
//
// A restore takes many transactions, perhaps on several nodes, so its progress is a row of the store. The first one
// closes the change log. That is an outage for all nodes, and lasts until the last one opens the log again.
#pragma once

#include <optional>
#include <span>
#include <string>

#include "core/link/link.hpp"
#include "store/backup/saved_tables.hpp"
#include "store/sql/connection.hpp"
#include "store/sql/row_inserter.hpp"

namespace shortlink {

struct RestoreProgress {
    std::string checksum{};   // Of the last block that was stored. Empty while the store is being emptied.
    std::string head{};       // The content of the first block.
    std::string row_start{};  // Of the row that the last block cut.
};

// Makes the indexes that were put off, and runs the migrations after that one again, so that they also see to the rows
// from a backup. Outside a transaction.
void migrate_restored_rows(Connection& db, std::uint64_t last_migration);

// All the rest is for a transaction that has begun with lock_log().

RestoreProgress load_restore_progress(Connection& db);
void save_restore_progress(Connection& db, const RestoreProgress& progress);

// A table with rows that someone has put there, if there is one.
const SavedTable* find_used_table(Connection& db);

void close_for_restore(Connection& db);
// False if the saved tables were empty already.
bool delete_some_rows(Connection& db);
// Tells all nodes to drop what they hold, at a position after `restored`.
void open_after_restore(Connection& db, Position restored);

// Inserts rows that have these columns of the table.
class TableLoader {
public:
    TableLoader(Connection& db, const SavedTable& table, std::span<const std::string> columns);

    void add(const RawRow& cells);
    void finish() { rows_.finish(); }

private:
    RowInserter rows_;
    std::vector<Sql::Value::Kind> kinds_;
    std::size_t added_ = 0;
};

}  // namespace shortlink
