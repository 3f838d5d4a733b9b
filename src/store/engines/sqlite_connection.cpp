#include "store/engines/sqlite_connection.hpp"

#include <sqlite3.h>

#include <algorithm>
#include <thread>

#include "core/text/text.hpp"

namespace shortlink {
namespace {

constexpr std::size_t most_compiled = 32;
// SQLite's own checkpoint comes after 1,000 pages, which one large commit passes. After several commits, it copies the
// pages that they share once, and flushes the file once. The upper bound limits how long it keeps writers waiting.
constexpr int commits_before_checkpoint = 32;
constexpr int fewest_frames_before_checkpoint = 1000;
constexpr int most_frames_before_checkpoint = 32'000;
constexpr std::int64_t wal_frame_bytes = 4096 + 24;

// Right after a commit, by whose size it goes.
int frames_before_checkpoint(sqlite3* db) {
    int written = 0;
    int unused = 0;
    sqlite3_db_status(db, SQLITE_DBSTATUS_CACHE_WRITE, &written, &unused, 1);
    return std::max(
        fewest_frames_before_checkpoint,
        std::min(written, most_frames_before_checkpoint / commits_before_checkpoint) * commits_before_checkpoint);
}

class SqliteConnection final : public Connection {
public:
    SqliteConnection(std::string path, std::chrono::milliseconds timeout, std::function<void()> check_files)
        : path_(std::move(path)), timeout_(timeout), check_files_(std::move(check_files)) {
        sqlite3* db = nullptr;
        const int status = sqlite3_open_v2(path_.c_str(), &db, SQLITE_OPEN_READWRITE | SQLITE_OPEN_NOMUTEX, nullptr);
        db_.reset(db);
        check(status);
        if (sqlite3_db_readonly(db, "main") == 1) {
            check(SQLITE_READONLY);
        }
        sqlite3_busy_handler(db, wait_for_lock, this);
        // Changing the journal mode does not call the busy handler, and several workers start at once.
        int tries = 0;
        int journal = SQLITE_OK;
        do {
            journal = sqlite3_exec(db, "PRAGMA journal_mode=WAL; PRAGMA synchronous=FULL", nullptr, nullptr, nullptr);
        } while (journal == SQLITE_BUSY && ++tries < 100 && sqlite3_sleep(10) > 0);
        check(journal);
        sqlite3_wal_hook(db, checkpoint, this);
    }

    Dialect dialect() const override { return Dialect(Dialect::Kind::sqlite); }

    // A statement for many rows is compiled anew for each size, and copies each page that it changes to a journal of
    // its own. Outside a transaction, each row would be a commit.
    bool prefers_single_rows() const override { return sqlite3_get_autocommit(db_.get()) == 0; }

    Rows query(const Sql& sql) override {
        Rows rows;
        for_each_row(sql, [&](const RawRow& cells) {
            std::vector<std::string> columns(cells.size());
            std::ranges::transform(cells, columns.begin(), [](const auto& cell) { return cell.value_or(""); });
            rows.emplace_back(std::move(columns));
        });
        return rows;
    }

    void for_each_row(const Sql& sql, const std::function<void(const RawRow&)>& visit) override {
        const Statement statement = prepare(sql);
        RawRow cells(static_cast<std::size_t>(sqlite3_column_count(statement.get())));
        while (check(sqlite3_step(statement.get())) == SQLITE_ROW) {
            for (int i = 0; std::optional<std::string_view> & cell : cells) {
                cell.reset();
                if (sqlite3_column_type(statement.get(), i) != SQLITE_NULL) {
                    const auto* bytes = static_cast<const char*>(sqlite3_column_blob(statement.get(), i));
                    cell.emplace(bytes, static_cast<std::size_t>(sqlite3_column_bytes(statement.get(), i)));
                }
                ++i;
            }
            visit(cells);
        }
        if (sqlite3_get_autocommit(db_.get()) != 0) {
            check_files_();
        }
    }

    std::uint64_t execute(const Sql& sql) override {
        query(sql);
        return static_cast<std::uint64_t>(sqlite3_changes64(db_.get()));
    }

private:
    using Statement = std::unique_ptr<sqlite3_stmt, decltype(&sqlite3_finalize)>;

    // SQLite's own handler backs off to 100 ms, and so starves beside a worker that writes without pause.
    static int wait_for_lock(void* self, int tries) noexcept {
        constexpr std::chrono::microseconds pause{500};
        std::this_thread::sleep_for(pause);
        return tries * pause < static_cast<SqliteConnection*>(self)->timeout_ ? 1 : 0;
    }

    // In place of SQLite's automatic checkpoint. Before 3.51.3, that can damage the file if another connection
    // commits just as it begins (the "WAL-reset bug"), so a second connection holds the write lock meanwhile. If
    // the lock is taken, a later commit makes the checkpoint.
    static int checkpoint(void* self, sqlite3* db, const char* name, int frames) noexcept {
        if (frames < frames_before_checkpoint(db)) {
            return SQLITE_OK;
        }
        try {
            static_cast<SqliteConnection*>(self)->check_files_();
            // The log's file shrinks again when the commits do.
            sqlite3_exec(db, concat("PRAGMA journal_size_limit = ", frames * wal_frame_bytes * 2).c_str(), nullptr,
                         nullptr, nullptr);
        } catch (const std::exception&) {
            // The second connection would open another file. query() reports it.
            return SQLITE_OK;
        }
        sqlite3* guard = nullptr;
        sqlite3_open_v2(sqlite3_db_filename(db, name), &guard, SQLITE_OPEN_READWRITE | SQLITE_OPEN_NOMUTEX, nullptr);
        if (sqlite3_exec(guard, "BEGIN IMMEDIATE", nullptr, nullptr, nullptr) == SQLITE_OK) {
            sqlite3_wal_checkpoint_v2(db, name, SQLITE_CHECKPOINT_PASSIVE, nullptr, nullptr);
        }
        sqlite3_close(guard);
        return SQLITE_OK;
    }

    // The latest statements stay compiled, the most recently used one last.
    sqlite3_stmt* compiled(const std::string& text) {
        const auto found =
            std::find_if(compiled_.begin(), compiled_.end(), [&](const auto& entry) { return entry.first == text; });
        if (found != compiled_.end()) {
            std::rotate(found, found + 1, compiled_.end());
            sqlite3_clear_bindings(compiled_.back().second.get());
        } else {
            sqlite3_stmt* raw = nullptr;
            check(sqlite3_prepare_v2(db_.get(), text.c_str(), -1, &raw, nullptr));
            compiled_.emplace_back(text, Statement(raw, sqlite3_finalize));
            if (compiled_.size() > most_compiled) {
                compiled_.erase(compiled_.begin());
            }
        }
        return compiled_.back().second.get();
    }

    // Resets the statement when the result goes.
    Statement prepare(const Sql& sql) {
        sqlite3_stmt* raw = compiled(sql.text());
        Statement statement(raw, sqlite3_reset);
        for (int index = 0; const Sql::Value& value : sql.values()) {
            ++index;
            if (value.kind == Sql::Value::Kind::integer) {
                check(sqlite3_bind_int64(raw, index, value.integer));
            } else if (value.kind == Sql::Value::Kind::text) {
                check(sqlite3_bind_text64(raw, index, value.bytes.data(), value.bytes.size(), SQLITE_STATIC,
                                          SQLITE_UTF8));
            } else if (value.kind == Sql::Value::Kind::blob) {
                check(sqlite3_bind_blob64(raw, index, value.bytes.data(), value.bytes.size(), SQLITE_STATIC));
            }
        }
        return statement;
    }

    int check(int status) const {
        if (status == SQLITE_OK || status == SQLITE_ROW || status == SQLITE_DONE) {
            return status;
        }
        const bool own_error = sqlite3_errcode(db_.get()) == status;
        const std::string message =
            concat("SQLite ", path_, ": ", own_error ? sqlite3_errmsg(db_.get()) : sqlite3_errstr(status));
        // As for a quota, or a disk that has turned read-only.
        if (own_error && sqlite3_extended_errcode(db_.get()) == SQLITE_IOERR_WRITE) {
            throw StoreError(StoreError::Kind::unwritable, message, "the store's disk takes no writes");
        }
        switch (status) {
            case SQLITE_BUSY: throw StoreError(StoreError::Kind::busy, message);
            case SQLITE_FULL: throw StoreError(StoreError::Kind::unwritable, message, "the store's disk is full");
            case SQLITE_NOMEM: throw StoreError(StoreError::Kind::interrupted, message, "the node is out of memory");
            case SQLITE_CANTOPEN:
            case SQLITE_READONLY:
                throw StoreError(StoreError::Kind::unreachable,
                                 message + "; nginx's worker user must be able to write to the file and its folder");
            case SQLITE_IOERR:
            case SQLITE_CORRUPT:
            case SQLITE_NOTADB: throw StoreError(StoreError::Kind::unreachable, message);
            default: break;
        }
        if (contains(message, ": no such table")) {
            throw StoreError(StoreError::Kind::no_table, message);
        }
        const bool duplicate = sqlite3_extended_errcode(db_.get()) == SQLITE_CONSTRAINT_PRIMARYKEY;
        throw StoreError(duplicate ? StoreError::Kind::duplicate : StoreError::Kind::rejected, message);
    }

    std::string path_;
    std::chrono::milliseconds timeout_;
    std::function<void()> check_files_;
    std::unique_ptr<sqlite3, decltype(&sqlite3_close)> db_{nullptr, sqlite3_close};
    std::vector<std::pair<std::string, Statement>> compiled_;
};

}  // namespace

std::unique_ptr<Connection> connect_sqlite(const std::string& path, std::chrono::milliseconds timeout,
                                           std::function<void()> check_files) {
    return std::make_unique<SqliteConnection>(path, timeout, std::move(check_files));
}

}  // namespace shortlink
