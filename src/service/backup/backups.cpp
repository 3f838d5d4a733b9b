#include "service/backup/backups.hpp"

#include <cerrno>
#include <functional>
#include <system_error>

#include "core/base/log.hpp"
#include "core/text/text.hpp"
#include "service/backup/restore.hpp"
#include "store/backup/snapshot.hpp"
#include "store/migrations/schema.hpp"
#include "transfer/backup/backup_content.hpp"

namespace shortlink {
namespace {

constexpr std::size_t backups_at_once = 2;
constexpr std::chrono::seconds longest_wait_for_reopening{20};
constexpr std::chrono::milliseconds reopening_look_pause{10};

struct BackupUnwanted {};

BackupHead head_of_snapshot(const Snapshot& snapshot) {
    BackupHead head{SHORTLINK_VERSION,
                    current_time(),
                    static_cast<std::uint64_t>(migrations().back().number),
                    snapshot.position(),
                    {}};
    for (const SavedTable& table : saved_tables()) {
        head.tables.push_back({table.name, {}});
        for (const SavedTable::Column& column : table.columns) {
            head.tables.back().columns.push_back(column.name);
        }
    }
    return head;
}

void write_snapshot(Snapshot& snapshot, const std::function<void(std::string_view)>& write) {
    BlockChain chain;
    write(chain.add(BackupBlock::Kind::head, encode_backup_head(head_of_snapshot(snapshot))));
    std::string rows;
    for (BackupRow row{}; const SavedTable& table : saved_tables()) {
        snapshot.read(table, [&](const RawRow& cells) {
            row.cells = cells;
            const std::string bytes = encode_backup_row(row);
            if (bytes.size() > largest_backup_row) {
                throw std::length_error(
                    concat("a row of ", table.name, " has more than ", largest_backup_row, " bytes"));
            }
            for (rows += bytes; rows.size() >= largest_block_content; rows.erase(0, largest_block_content)) {
                write(chain.add(BackupBlock::Kind::rows, std::string_view(rows).substr(0, largest_block_content)));
            }
        });
        ++row.table;
    }
    write(chain.add(BackupBlock::Kind::rows, rows));
    write(chain.add(BackupBlock::Kind::end, {}));
}

void fill_backup_file(Snapshot& snapshot, const std::weak_ptr<GrowingFile>& wanted, const std::string& folder,
                      const Threads& threads) {
    GrowingFile::State outcome = GrowingFile::State::broken;
    try {
        write_snapshot(snapshot, [&](std::string_view bytes) {
            const std::shared_ptr<GrowingFile> target = wanted.lock();
            if (!target || threads.stopping()) {
                throw BackupUnwanted();
            }
            write_at(target->file, target->size, bytes, folder);
            target->size += bytes.size();
        });
        outcome = GrowingFile::State::whole;
    } catch (const BackupUnwanted&) {
        log(Severity::notice, "a backup was called off");
    } catch (const std::exception& error) {
        log(Severity::error, concat("a backup failed: ", error.what()));
    }
    if (const std::shared_ptr<GrowingFile> target = wanted.lock()) {
        target->state = outcome;
    }
}

}  // namespace

Backups::Backups(const Settings& settings, Store& store, const Freshness& freshness, Threads& threads)
    : settings_(settings),
      store_(store),
      freshness_(freshness),
      threads_(threads),
      lane_(threads, "sl-backup", {.threads = backups_at_once, .capacity = backups_at_once, .yields = true}) {}

Result<std::shared_ptr<const GrowingFile>> Backups::start() {
    OpenFile opened = open_unnamed_file(settings_.state_path);
    if (!opened) {
        return Problem{Error::unavailable,
                       "the node cannot make a file in its state path: " + std::generic_category().message(errno)};
    }
    const auto file = std::make_shared<GrowingFile>(std::move(opened));
    const auto snapshot = std::make_shared<Snapshot>(store_.connect_apart());
    if (Refusal refusal = snapshot->check_is_whole()) {
        return *refusal;
    }
    if (!lane_.submit([this, snapshot, wanted = std::weak_ptr(file)] {
            fill_backup_file(*snapshot, wanted, settings_.state_path, threads_);
        })) {
        return Problem{Error::unavailable, "other backups are being written; try again when they are done"};
    }
    return std::shared_ptr<const GrowingFile>(file);
}

Result<RestoreStage> Backups::restore(std::string_view block_bytes) {
    const Result<BackupBlock> block = decode_block(block_bytes);
    if (!block.ok()) {
        return Problem{Error::invalid_request, "the body " + block.problem().detail};
    }
    Result<RestoreStage> stage = restore_block(*store_.connect_apart(), *block);
    const Instant stored_at = current_instant();
    // A poll that begins from now on reads the reset, and ends the outage.
    while (stage.ok() && *stage == RestoreStage::done && freshness_.polled_at() <= stored_at &&
           current_instant() - stored_at < longest_wait_for_reopening && threads_.sleep_for(reopening_look_pause)) {
    }
    return stage;
}

}  // namespace shortlink
