// The tables that a backup holds. Any thread but the event loop.
//
// They are not listed anywhere. All migrations run once on an SQLite database in memory, and whatever they make there
// is saved, but for the few tables that describe the nodes and their log. So a new table or column cannot be forgotten.
#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "store/sql/sql.hpp"

namespace shortlink {

struct SavedTable {
    struct Column {
        std::string name;
        Sql::Value::Kind kind;
    };
    struct SqliteIndex {
        std::string name;
        std::string definition;  // What follows CREATE INDEX.
    };

    std::string name;
    std::vector<Column> columns{};
    std::vector<SqliteIndex> indexes{};
    std::int64_t first_rows = 0;  // Those that the migrations put there.
};

// Tables with first rows come last. They hold the heads, without which nothing writes to the others.
std::span<const SavedTable> saved_tables();

// Null if there is none.
const SavedTable* find_saved_table(std::string_view name);

}  // namespace shortlink
