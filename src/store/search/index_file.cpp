#include "store/search/index_file.hpp"

#include <algorithm>

#include "core/base/crypto.hpp"
#include "core/text/text.hpp"
#include "store/search/index_entry.hpp"

namespace shortlink {
namespace {

constexpr std::chrono::seconds index_lock_timeout{2};

template <typename Work>
auto with_index_faults(Work work) {
    try {
        return work();
    } catch (const StoreError& error) {
        using enum IndexFault::Kind;
        const StoreError::Kind kind = error.kind();
        throw IndexFault(kind == StoreError::Kind::busy || kind == StoreError::Kind::interrupted ? busy
                         : kind == StoreError::Kind::unwritable                                  ? no_room
                                                                                                 : unusable,
                         error.what());
    }
}

}  // namespace

IndexFile::IndexFile(SqliteFile& file, std::string key)
    : key_(std::move(key)), db_(with_index_faults([&] { return file.connect(index_lock_timeout); })) {
    // A power cut may undo the last commits, which the change log then brings again.
    query(Sql("PRAGMA synchronous = NORMAL"));
    query(Sql("PRAGMA secure_delete = ON"));
    create_tables();
}

void IndexFile::create_tables() {
    if (!query(Sql("SELECT 1 FROM sqlite_schema WHERE name = 'progress'")).empty()) {
        return;
    }
    write([&] {
        for (const std::string_view statement :
             {("CREATE TABLE IF NOT EXISTS progress (id INTEGER PRIMARY KEY, revision, store_id, cursor, read_at,"
               " is_complete, scan_space, scan_us, scan_code)"),
              "CREATE TABLE IF NOT EXISTS removals (id INTEGER PRIMARY KEY, count)",
              "CREATE TABLE IF NOT EXISTS blocks (id INTEGER PRIMARY KEY, oldest, newest, size, open_for, is_signed)",
              "CREATE INDEX IF NOT EXISTS blocks_open ON blocks (open_for) WHERE open_for IS NOT NULL",
              "CREATE INDEX IF NOT EXISTS blocks_unsigned ON blocks (id) WHERE is_signed = 0",
              "CREATE TABLE IF NOT EXISTS contents (id INTEGER PRIMARY KEY, entries)",
              "CREATE TABLE IF NOT EXISTS signed_groups (id INTEGER PRIMARY KEY, oldest, newest)",
              "CREATE TABLE IF NOT EXISTS signatures (id INTEGER PRIMARY KEY, slices)"}) {
            query(Sql(statement));
        }
    });
}

void IndexFile::read(const std::function<void()>& work) { transact("BEGIN", work); }

void IndexFile::write(const std::function<void()>& work) { transact("BEGIN IMMEDIATE", work); }

// What throws ends the object's life, and closing the connection rolls back.
void IndexFile::transact(std::string_view begin, const std::function<void()>& work) {
    query(Sql(begin));
    work();
    query(Sql("COMMIT"));
}

Rows IndexFile::query(const Sql& sql) {
    return with_index_faults([&] { return db_->query(sql); });
}

IndexProgress IndexFile::load_progress() {
    Rows rows = query(
        Sql("SELECT revision, store_id, cursor, read_at, is_complete, scan_space, scan_us, scan_code FROM progress"));
    if (rows.empty()) {
        return {};
    }
    Row& row = rows.front();
    return {row.integer(),
            row.natural(),
            row.natural(),
            row.natural(),
            row.integer() != 0,
            row.text(),
            {row.precise_time(), row.text()}};
}

void IndexFile::save_progress(const IndexProgress& progress) {
    query(Sql("REPLACE INTO progress VALUES ")
              .add_row(1, progress.revision, progress.store_id, progress.cursor, progress.read_at, progress.is_complete,
                       progress.scan_space, progress.scan_place.created_at, progress.scan_place.code));
}

IndexBlock IndexFile::load_block(BlockId id) {
    Rows rows = query(Sql("SELECT entries, open_for FROM contents JOIN blocks USING (id) WHERE id = ?", id));
    std::optional<std::string> entries = rows.empty() ? std::nullopt : decrypt(rows.front().text(), key_);
    if (!entries) {
        throw IndexFault(IndexFault::Kind::unusable, concat("block ", id, " cannot be read"));
    }
    return {id, std::move(*entries), rows.front().optional_integer()};
}

IndexBlock IndexFile::load_open_block(std::int64_t bucket) {
    Rows rows = query(Sql("SELECT id FROM blocks WHERE open_for = ?", bucket));
    return rows.empty() ? IndexBlock{.open_for = bucket} : load_block(rows.front().integer());
}

void IndexFile::save_block(const IndexBlock& block) {
    PreciseTime oldest = PreciseTime::max();
    PreciseTime newest = PreciseTime::min();
    for (const IndexEntry& entry : decode_index_entries(block.entries)) {
        oldest = std::min(oldest, entry.created_at);
        newest = std::max(newest, entry.created_at);
    }
    const BlockId id = query(Sql("REPLACE INTO blocks VALUES ")
                                 .add_row(or_null(block.id), oldest, newest, block.entries.size(), block.open_for, 0)
                                 .add(" RETURNING id"))
                           .at(0)
                           .integer();
    query(Sql("REPLACE INTO contents VALUES ").add_row(id, Blob{encrypt(block.entries, key_)}));
}

bool IndexFile::is_wasteful() {
    return query(Sql("SELECT COUNT(*) > 4096 AND AVG(size) < 2048 FROM blocks")).at(0).integer() != 0;
}

void IndexFile::note_removal() {
    query(Sql("INSERT INTO removals VALUES (1, 1) ON CONFLICT DO UPDATE SET count = count + 1"));
}

std::int64_t IndexFile::count_removals() { return query(Sql("SELECT MAX(count) FROM removals")).at(0).integer(); }

// It holds the write lock throughout, and so is safe where a passive checkpoint is not. A reader makes it give up.
void IndexFile::wipe_log(std::int64_t removals) {
    if (query(Sql("PRAGMA wal_checkpoint(TRUNCATE)")).at(0).integer() == 0) {
        query(Sql("DELETE FROM removals WHERE count = ?", removals));
    }
}

}  // namespace shortlink
