#include "store/backup/saved_tables.hpp"

#include <algorithm>
#include <array>
#include <memory>

#include "core/text/text.hpp"
#include "store/engines/sqlite_connection.hpp"
#include "store/migrations/schema.hpp"

namespace shortlink {
namespace {

// These belong to the nodes that run on a database, and so stay as they are in a restore.
constexpr auto unsaved_tables = std::to_array<std::string_view>({
    "shortlink_change_head",
    "shortlink_change_marks",
    "shortlink_changes",
    "shortlink_nodes",
    "shortlink_purge_choices",
    "shortlink_restore",
    "shortlink_walks",
});

Sql::Value::Kind kind_of_column(std::string_view type) {
    if (contains(type, "INT")) {
        return Sql::Value::Kind::integer;
    }
    return type == "BLOB" ? Sql::Value::Kind::blob : Sql::Value::Kind::text;
}

SavedTable describe_table(Connection& model, const std::string& name) {
    SavedTable table{name};
    for (Row& row : model.query(Sql("SELECT name, type FROM pragma_table_info(?) ORDER BY cid", name))) {
        table.columns.push_back({row.text(), kind_of_column(row.text())});
    }
    constexpr std::string_view create = "CREATE INDEX ";
    for (Row& row : model.query(
             Sql("SELECT name, sql FROM sqlite_master WHERE tbl_name = ? AND sql LIKE ?", name, concat(create, "%")))) {
        table.indexes.push_back({row.text(), row.text().substr(create.size())});
    }
    table.first_rows = model.query(Sql("SELECT COUNT(*) FROM " + name)).at(0).integer();
    return table;
}

std::vector<SavedTable> describe_saved_tables() {
    const std::unique_ptr<Connection> model = connect_sqlite(":memory:", {}, [] {});
    for (const Migration& migration : migrations()) {
        migration.apply(*model);
    }
    std::vector<SavedTable> tables;
    for (Row& row : model->query(Sql("SELECT name FROM sqlite_master WHERE type = 'table' ORDER BY name"))) {
        if (const std::string name = row.text(); std::ranges::count(unsaved_tables, name) == 0) {
            tables.push_back(describe_table(*model, name));
        }
    }
    std::stable_partition(tables.begin(), tables.end(), [](const SavedTable& table) { return table.first_rows == 0; });
    return tables;
}

}  // namespace

std::span<const SavedTable> saved_tables() {
    // Never destroyed, since a thread that waits for a frozen store may outlast the worker's exit.
    static const auto* const tables = new std::vector(describe_saved_tables());
    return *tables;
}

const SavedTable* find_saved_table(std::string_view name) {
    const std::span<const SavedTable> tables = saved_tables();
    const auto found = std::ranges::find(tables, name, &SavedTable::name);
    return found == tables.end() ? nullptr : &*found;
}

}  // namespace shortlink
