// All the places where MySQL's SQL and SQLite's differ. Any thread.
#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace shortlink {

struct Index {
    std::string_view name;  // Unique in the whole database, as SQLite requires.
    std::string_view columns;
};

// Column types are BIGINT, INT, and these, which all compare byte by byte:
//   {name}   up to 255 bytes     {code}  up to 1,020 bytes     {text}  UTF-8 of any length, not in a key
//   {bytes}  up to 64 bytes, bound as Blob                     {blob}  any length, bound as Blob
struct Table {
    std::string_view name;
    std::string_view columns;
    std::string_view primary_key;
    std::vector<Index> indexes{};
};

class Dialect {
public:
    enum class Kind { mysql, sqlite };

    explicit constexpr Dialect(Kind kind) : mysql_(kind == Kind::mysql) {}

    // A SQLite transaction holds the one write lock from its start, so it needs no row locks.
    std::string_view begin() const { return mysql_ ? "START TRANSACTION" : "BEGIN IMMEDIATE"; }
    // Starts a transaction whose reads all see the moment of its first.
    std::vector<std::string_view> begin_snapshot() const;
    std::string_view for_update() const { return mysql_ ? " FOR UPDATE" : ""; }
    std::string_view insert_ignore() const { return mysql_ ? "INSERT IGNORE" : "INSERT OR IGNORE"; }
    std::string_view greatest() const { return mysql_ ? "GREATEST" : "MAX"; }
    // The store's time in microseconds, or NULL for SQLite, which has no clock of its own. Unlike NOW(), SYSDATE() is
    // read after any wait for a lock, and no `SET timestamp` stops it.
    std::string_view clock() const { return mysql_ ? "TIMESTAMPDIFF(MICROSECOND, '1970-01-01', SYSDATE(6))" : "NULL"; }

    // Whether `owner IN (...) ORDER BY ... LIMIT` reads all entries of those owners. SQLite leaves each owner as soon
    // as their entries no longer fit in.
    bool sorts_whole_lists() const { return mysql_; }

    // Whether a restore loads one table after the other, and the engine tells when each was made.
    bool restores_by_table() const { return mysql_; }

    // Whether to fill a table without its indexes, and make them afterwards.
    bool indexes_after_loading() const { return !mysql_; }
    // Follows a DELETE of all rows. SQLite is quick without a limit.
    std::string limit_delete(std::size_t rows) const { return mysql_ ? " LIMIT " + std::to_string(rows) : ""; }

    // Whether an insert with on_conflict() counts a row that it changed as two.
    bool counts_updates_twice() const { return mysql_; }

    std::string joined_blobs(std::string_view first, std::string_view second) const;

    // Follows a table's name in a SELECT.
    std::string use_index(std::string_view index) const;
    std::string_view use_primary_key() const { return mysql_ ? " FORCE INDEX (PRIMARY)" : ""; }

    // Follows an INSERT's rows. In `assignments`, `{new:column}` is the value that was to be inserted.
    std::string on_conflict(std::string_view primary_key, std::string_view assignments) const;

    // `column` is written as in a Table.
    std::string add_column(std::string_view table, std::string_view column) const;

    // Statements that change nothing when they run again.
    std::vector<std::string> create_table(const Table& table) const;

private:
    bool mysql_;
};

}  // namespace shortlink
