#include "store/sqlite/sqlite_connection.hpp"

#include <sqlite3.h>

#include <algorithm>
#include <thread>

#include "core/text.hpp"

namespace shortlink {
namespace {

constexpr std::size_t most_compiled = 16;

// SQLite's own LOWER() knows only ASCII; MySQL's knows every script.
void sqlite_lower(sqlite3_context* context, int /*count*/, sqlite3_value** values) noexcept {
    const auto* text = reinterpret_cast<const char*>(sqlite3_value_text(values[0]));
    if (text == nullptr) {
        return;
    }
    try {
        const std::string lower = unicode_lower(text);
        sqlite3_result_text64(context, lower.data(), lower.size(), SQLITE_TRANSIENT, SQLITE_UTF8);
    } catch (const std::bad_alloc&) {
        sqlite3_result_error_nomem(context);
    }
}

class SqliteConnection final : public Connection {
public:
    SqliteConnection(std::string path, std::chrono::milliseconds timeout) : path_(std::move(path)), timeout_(timeout) {
        sqlite3* db = nullptr;
        const int status = sqlite3_open_v2(path_.c_str(), &db,
                                           SQLITE_OPEN_READWRITE | SQLITE_OPEN_CREATE | SQLITE_OPEN_NOMUTEX, nullptr);
        db_.reset(db);
        check(status);
        if (sqlite3_db_readonly(db, "main") == 1) {
            check(SQLITE_READONLY);
        }
        sqlite3_busy_handler(db, wait_for_lock, this);
        check(sqlite3_create_function(db, "lower", 1, SQLITE_UTF8 | SQLITE_DETERMINISTIC, nullptr, sqlite_lower,
                                      nullptr, nullptr));
        // Changing the journal mode does not call the busy handler, and several workers start at once.
        int tries = 0;
        int journal = SQLITE_OK;
        do {
            journal = sqlite3_exec(db, "PRAGMA journal_mode=WAL; PRAGMA synchronous=FULL", nullptr, nullptr, nullptr);
        } while (journal == SQLITE_BUSY && ++tries < 100 && sqlite3_sleep(10) > 0);
        check(journal);
    }

    Dialect dialect() const override { return Dialect(Dialect::Kind::sqlite); }

    Rows query(const Sql& sql) override {
        const Statement statement = prepare(sql);
        Rows rows;
        while (check(sqlite3_step(statement.get())) == SQLITE_ROW) {
            std::vector<std::string> columns(static_cast<std::size_t>(sqlite3_column_count(statement.get())));
            for (int i = 0; std::string & column : columns) {
                if (const void* bytes = sqlite3_column_blob(statement.get(), i)) {
                    column.assign(static_cast<const char*>(bytes),
                                  static_cast<std::size_t>(sqlite3_column_bytes(statement.get(), i)));
                }
                ++i;
            }
            rows.emplace_back(std::move(columns));
        }
        return rows;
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
        switch (status) {
            case SQLITE_BUSY: throw StoreError(StoreError::Kind::busy, message);
            case SQLITE_CANTOPEN:
            case SQLITE_READONLY:
                throw StoreError(StoreError::Kind::unreachable,
                                 message + "; nginx's worker user must be able to write to the file and its folder");
            case SQLITE_IOERR:
            case SQLITE_FULL:
            case SQLITE_CORRUPT:
            case SQLITE_NOTADB: throw StoreError(StoreError::Kind::unreachable, message);
            default: break;
        }
        const bool duplicate = sqlite3_extended_errcode(db_.get()) == SQLITE_CONSTRAINT_PRIMARYKEY;
        throw StoreError(duplicate ? StoreError::Kind::duplicate : StoreError::Kind::rejected, message);
    }

    std::string path_;
    std::chrono::milliseconds timeout_;
    std::unique_ptr<sqlite3, decltype(&sqlite3_close)> db_{nullptr, sqlite3_close};
    std::vector<std::pair<std::string, Statement>> compiled_;
};

}  // namespace

std::unique_ptr<Connection> connect_sqlite(const std::string& path, std::chrono::milliseconds timeout) {
    return std::make_unique<SqliteConnection>(path, timeout);
}

}  // namespace shortlink
