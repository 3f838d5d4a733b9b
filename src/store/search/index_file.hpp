// The tables of the search index, in an SQLite file that a node's workers share. One thread, and not the event loop.
// Everything throws IndexFault, so that it is never taken for a fault of the store.
#pragma once

#include <functional>
#include <memory>
#include <stdexcept>

#include "core/link/listing.hpp"
#include "store/engines/sqlite_file.hpp"

namespace shortlink {

class IndexFault : public std::runtime_error {
public:
    enum class Kind {
        busy,      // Another writer holds the file.
        unusable,  // It is damaged, or no longer tells of this store.
        no_room,
    };

    IndexFault(Kind kind, const std::string& message) : std::runtime_error(message), kind_(kind) {}
    Kind kind() const { return kind_; }

private:
    Kind kind_;
};

// How far the index has come. It is saved in the same transaction as the blocks.
struct IndexProgress {
    std::int64_t revision = 0;  // Zero for a new file.
    std::uint64_t store_id = 0;
    Position cursor = 0;
    // The index may already hold a link whose creation was logged up to here.
    Position read_at = 0;
    // The first scan goes through each namespace from its oldest link on, and has come this far.
    bool is_complete = false;
    std::string scan_space{};
    ListCursor scan_place{PreciseTime(std::chrono::microseconds(-1)), {}};
};

using BlockId = std::int64_t;

// Some 16 KiB of entries. The links of one owner share blocks with few other owners, and mostly come in order of time.
struct IndexBlock {
    BlockId id = 0;  // Zero for a new one.
    std::string entries{};
    std::optional<std::int64_t> open_for{};  // The owners' bucket, while it takes more links.
};

class IndexFile {
public:
    // `key` comes from the store, so the file alone gives nothing away.
    IndexFile(SqliteFile& file, std::string key);

    // Both are transactions.
    void read(const std::function<void()>& work);
    void write(const std::function<void()>& work);
    Rows query(const Sql& sql);

    IndexProgress load_progress();
    void save_progress(const IndexProgress& progress);

    IndexBlock load_block(BlockId id);
    IndexBlock load_open_block(std::int64_t bucket);
    // The block is unsigned afterwards.
    void save_block(const IndexBlock& block);
    // Whether deletions have left it with far more blocks than it needs.
    bool is_wasteful();

    // Signatures and SQLite's own log hold traces of a removed link, until they are written anew.
    void note_removal();
    std::int64_t count_removals();
    void wipe_log(std::int64_t removals);

    const std::string& key() const { return key_; }

private:
    void create_tables();
    void transact(std::string_view begin, const std::function<void()>& work);

    std::string key_;
    std::unique_ptr<Connection> db_;
};

}  // namespace shortlink
