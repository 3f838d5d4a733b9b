#include "service/backup/restore.hpp"

#include <algorithm>
#include <optional>

#include "core/base/log.hpp"
#include "core/text/escapes.hpp"
#include "core/text/text.hpp"
#include "store/backup/restoring.hpp"
#include "store/backup/snapshot.hpp"
#include "store/migrations/schema.hpp"
#include "store/store.hpp"
#include "store/tables/log/change_log.hpp"
#include "transfer/backup/backup_content.hpp"

namespace shortlink {
namespace {

// Well within the time that a proxy waits for a reply.
constexpr std::chrono::seconds longest_emptying{10};

// Thrown to roll a transaction back.
class RestoreRefused : public std::runtime_error {
public:
    RestoreRefused(Error kind, const std::string& detail) : std::runtime_error(detail), error(kind) {}

    Error error;
};

// Only names that pass here get into a statement.
void check_backup_table(const BackupHead::Table& table) {
    const SavedTable* known = find_saved_table(table.name);
    for (const std::string& column : table.columns) {
        if (known == nullptr || std::ranges::count(known->columns, column, &SavedTable::Column::name) == 0 ||
            std::ranges::count(table.columns, column) > 1) {
            throw RestoreRefused(Error::invalid_request, concat("this release has no place for the backup's column ",
                                                                quote(column), " of ", quote(table.name)));
        }
    }
}

BackupHead checked_backup_head(std::string_view content) {
    std::optional<BackupHead> head = decode_backup_head(content);
    if (!head) {
        throw RestoreRefused(Error::invalid_request, "the backup is damaged: its head cannot be read");
    }
    if (head->last_migration > static_cast<std::uint64_t>(migrations().back().number)) {
        throw RestoreRefused(Error::invalid_request,
                             concat("the backup was made by ngx_shortlink ", quote(head->release),
                                    ", and needs that release or a later one"));
    }
    std::ranges::for_each(head->tables, check_backup_table);
    return std::move(*head);
}

// True once the store is ready for rows.
bool make_room_for_backup(Connection& db, const BackupBlock& head) {
    const bool is_open = lock_log(db);
    if (const SavedTable* used = is_open ? find_used_table(db) : nullptr) {
        throw RestoreRefused(Error::conflict, concat("the store is not empty, since ", used->name,
                                                     " has rows; restore into a new database"));
    }
    close_for_restore(db);
    const bool is_empty = !delete_some_rows(db);
    save_restore_progress(db, is_empty ? RestoreProgress{head.checksum, head.content} : RestoreProgress());
    return is_empty;
}

RestoreStage begin_restore(Connection& db, const BackupBlock& head) {
    checked_backup_head(head.content);
    if (const Refusal refusal = check_tables_are_known(db)) {
        throw RestoreRefused(refusal->error, refusal->detail);
    }
    bool is_ready = false;
    for (const Instant deadline = current_instant() + longest_emptying; !is_ready && current_instant() < deadline;) {
        in_transaction(db, [&](Connection&) { is_ready = make_room_for_backup(db, head); });
    }
    log(Severity::warning, "a restore has begun; the store counts as down until it has ended");
    return is_ready ? RestoreStage::loading : RestoreStage::emptying;
}

// In a transaction. Nothing if the block has been stored before.
std::optional<RestoreProgress> progress_before(Connection& db, const BackupBlock& block) {
    const bool is_open = lock_log(db);
    RestoreProgress progress = load_restore_progress(db);
    if (progress.checksum == block.checksum) {
        return std::nullopt;
    }
    if (is_open || progress.checksum != block.previous) {
        throw RestoreRefused(Error::conflict, is_open
                                                  ? "no restore is under way; one starts with a backup's first block"
                                                  : "the block is not the next one; another restore may have begun");
    }
    return progress;
}

// Returns the start of a row that is left.
std::string load_backup_rows(Connection& db, const BackupHead& head, std::string_view bytes) {
    std::optional<TableLoader> loader;
    std::size_t loading = head.tables.size();
    const auto finish_table = [&] { loader ? loader->finish() : void(); };
    try {
        const std::optional<std::string_view> left = decode_backup_rows(head, bytes, [&](const BackupRow& row) {
            if (row.table != loading) {
                finish_table();
                loading = row.table;
                loader.emplace(db, *find_saved_table(head.tables[loading].name), head.tables[loading].columns);
            }
            loader->add(row.cells);
        });
        if (!left) {
            throw RestoreRefused(Error::invalid_request, "the backup is damaged: a row does not fit its table");
        }
        finish_table();
        return std::string(*left);
    } catch (const StoreError& error) {
        if (error.kind() != StoreError::Kind::rejected && error.kind() != StoreError::Kind::duplicate) {
            throw;
        }
        throw RestoreRefused(Error::invalid_request,
                             concat("the store refuses a row of ", head.tables[loading].name, ": ", error.what()));
    }
}

RestoreStage continue_restore(Connection& db, const BackupBlock& block) {
    in_transaction(db, [&](Connection&) {
        if (const std::optional<RestoreProgress> before = progress_before(db, block)) {
            const BackupHead head = checked_backup_head(before->head);
            save_restore_progress(
                db, {block.checksum, before->head, load_backup_rows(db, head, before->row_start + block.content)});
        }
    });
    return RestoreStage::loading;
}

RestoreStage end_restore(Connection& db, const BackupBlock& block) {
    std::optional<RestoreProgress> before;
    in_transaction(db, [&](Connection&) { before = progress_before(db, block); });
    if (!before) {
        return RestoreStage::done;
    }
    if (!before->row_start.empty()) {
        throw RestoreRefused(Error::invalid_request, "the backup is damaged: it ends inside a row");
    }
    const BackupHead head = checked_backup_head(before->head);
    migrate_restored_rows(db, head.last_migration);
    in_transaction(db, [&](Connection&) {
        if (progress_before(db, block)) {
            open_after_restore(db, head.position);
            save_restore_progress(db, {block.checksum});
        }
    });
    log(Severity::warning, "the store has been restored from a backup of " + format_time(head.taken_at));
    return RestoreStage::done;
}

}  // namespace

Result<RestoreStage> restore_block(Connection& db, const BackupBlock& block) {
    try {
        if (block.kind == BackupBlock::Kind::head) {
            return begin_restore(db, block);
        }
        return block.kind == BackupBlock::Kind::rows ? continue_restore(db, block) : end_restore(db, block);
    } catch (const RestoreRefused& refusal) {
        return Problem{refusal.error, refusal.what()};
    }
}

}  // namespace shortlink
