#include "store/sql/dialect.hpp"

#include <stdexcept>

#include "core/text/text.hpp"

namespace shortlink {
namespace {

// Replaces each `{...}` with what `expand` makes of its inside.
template <typename Expand>
std::string expand_braces(std::string_view text, Expand expand) {
    std::string out;
    for (std::size_t open = 0; (open = text.find('{')) != std::string_view::npos;) {
        const std::size_t close = text.find('}', open);
        out += concat(text.substr(0, open), expand(text.substr(open + 1, close - open - 1)));
        text.remove_prefix(close + 1);
    }
    return concat(out, text);
}

std::string_view column_type(std::string_view type, bool mysql) {
    if (type == "name") {
        return mysql ? "VARBINARY(255)" : "TEXT";
    }
    if (type == "code") {
        return mysql ? "VARBINARY(1020)" : "TEXT";
    }
    if (type == "text") {
        return mysql ? "MEDIUMTEXT" : "TEXT";
    }
    if (type == "bytes") {
        return mysql ? "VARBINARY(64)" : "BLOB";
    }
    if (type == "blob") {
        return mysql ? "MEDIUMBLOB" : "BLOB";
    }
    throw std::logic_error(concat("unknown column type ", type));
}

}  // namespace

std::vector<std::string_view> Dialect::begin_snapshot() const {
    if (!mysql_) {
        return {"BEGIN"};
    }
    return {"SET TRANSACTION ISOLATION LEVEL REPEATABLE READ", "START TRANSACTION WITH CONSISTENT SNAPSHOT"};
}

std::string Dialect::joined_blobs(std::string_view first, std::string_view second) const {
    return mysql_ ? concat("CONCAT(", first, ", ", second, ")") : concat("CAST(", first, " || ", second, " AS BLOB)");
}

std::string Dialect::use_index(std::string_view index) const {
    return mysql_ ? concat(" FORCE INDEX (", index, ")") : concat(" INDEXED BY ", index);
}

std::string Dialect::on_conflict(std::string_view primary_key, std::string_view assignments) const {
    const std::string expanded = expand_braces(assignments, [&](std::string_view inside) {
        const std::string_view column = inside.substr(inside.find(':') + 1);
        return mysql_ ? concat("VALUES(", column, ")") : concat("excluded.", column);
    });
    return mysql_ ? " ON DUPLICATE KEY UPDATE " + expanded
                  : concat(" ON CONFLICT (", primary_key, ") DO UPDATE SET ", expanded);
}

std::string Dialect::add_column(std::string_view table, std::string_view column) const {
    return concat("ALTER TABLE ", table, " ADD COLUMN ",
                  expand_braces(column, [&](std::string_view type) { return column_type(type, mysql_); }));
}

std::vector<std::string> Dialect::create_table(const Table& table) const {
    const std::string columns =
        expand_braces(table.columns, [&](std::string_view type) { return column_type(type, mysql_); });
    std::vector<std::string> statements{
        concat("CREATE TABLE IF NOT EXISTS ", table.name, " (", columns, ", PRIMARY KEY (", table.primary_key, ")")};
    for (const Index& index : table.indexes) {
        if (mysql_) {
            statements[0] += concat(", KEY ", index.name, " (", index.columns, ")");
        } else {
            statements.push_back(
                concat("CREATE INDEX IF NOT EXISTS ", index.name, " ON ", table.name, " (", index.columns, ")"));
        }
    }
    statements[0] +=
        mysql_ ? ") ENGINE=InnoDB ROW_FORMAT=DYNAMIC DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_bin" : ") WITHOUT ROWID";
    return statements;
}

}  // namespace shortlink
