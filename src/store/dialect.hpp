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

    bool is_mysql() const { return mysql_; }

    // A SQLite transaction holds the one write lock from its start, so it needs no row locks.
    std::string_view begin() const { return mysql_ ? "START TRANSACTION" : "BEGIN IMMEDIATE"; }
    std::string_view for_update() const { return mysql_ ? " FOR UPDATE" : ""; }
    std::string_view insert_ignore() const { return mysql_ ? "INSERT IGNORE" : "INSERT OR IGNORE"; }
    std::string_view greatest() const { return mysql_ ? "GREATEST" : "MAX"; }

    std::string joined_blobs(std::string_view first, std::string_view second) const;

    // Follows a table's name in a SELECT.
    std::string use_index(std::string_view index) const;
    std::string_view use_primary_key() const { return mysql_ ? " FORCE INDEX (PRIMARY)" : ""; }

    // Follows an INSERT's rows. In `assignments`, `{new:column}` is the value that was to be inserted.
    std::string on_conflict(std::string_view primary_key, std::string_view assignments) const;

    // Statements that change nothing when they run again.
    std::vector<std::string> create_table(const Table& table) const;

private:
    bool mysql_;
};

}  // namespace shortlink
