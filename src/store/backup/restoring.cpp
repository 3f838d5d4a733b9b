#include "store/backup/restoring.hpp"

#include <algorithm>
#include <array>

#include "core/account/api_key.hpp"
#include "core/text/text.hpp"
#include "store/migrations/schema.hpp"
#include "store/tables/log/change_log.hpp"
#include "store/tables/webhooks/webhook_table.hpp"

namespace shortlink {
namespace {

constexpr std::size_t rows_in_one_delete = 20'000;
// Statements of one size can stay compiled.
constexpr std::size_t rows_in_one_insert = 200;

// A service can fill these although nobody has stored anything, as with the clicks of configured links. A store that
// has no other rows is empty.
constexpr auto incidental_tables = std::to_array<std::string_view>({
    "shortlink_click_batches",
    "shortlink_click_labels",
    "shortlink_click_log",
    "shortlink_events",
    "shortlink_history_marks",
    "shortlink_leases",
    "shortlink_link_stats",
    "shortlink_ranks",
    "shortlink_summaries",
    "shortlink_uploads",
});

bool is_table_used(Connection& db, const SavedTable& table) {
    Sql select("SELECT 1 FROM " + table.name);
    if (table.name == "shortlink_keys") {
        // The admin may have looked at the dashboard.
        select.add(" WHERE kind <> ?", static_cast<int>(ApiKey::Kind::login));
    }
    return std::ranges::count(incidental_tables, table.name) == 0 &&
           std::ssize(db.query(select.add(" LIMIT ?", table.first_rows + 1))) > table.first_rows;
}

// With rows in the order of the table, each transaction would rewrite most pages of an SQLite index.
template <typename Statement>
void for_each_late_index(Connection& db, Statement statement_for) {
    for (const SavedTable& table : saved_tables()) {
        for (const SavedTable::SqliteIndex& index : table.indexes) {
            if (db.dialect().indexes_after_loading()) {
                db.execute(Sql(statement_for(index)));
            }
        }
    }
}

}  // namespace

void migrate_restored_rows(Connection& db, std::uint64_t last_migration) {
    for_each_late_index(
        db, [](const SavedTable::SqliteIndex& index) { return "CREATE INDEX IF NOT EXISTS " + index.definition; });
    for (const Migration& migration : migrations()) {
        if (static_cast<std::uint64_t>(migration.number) > last_migration) {
            migration.apply(db);
        }
    }
}

RestoreProgress load_restore_progress(Connection& db) {
    Rows rows = db.query(Sql("SELECT block_checksum, head, row_start FROM shortlink_restore WHERE id = 1"));
    return rows.empty() ? RestoreProgress() : RestoreProgress{rows[0].text(), rows[0].text(), rows[0].text()};
}

void save_restore_progress(Connection& db, const RestoreProgress& progress) {
    db.execute(Sql("REPLACE INTO shortlink_restore (id, block_checksum, head, row_start) VALUES ")
                   .add_row(1, Blob{progress.checksum}, Blob{progress.head}, Blob{progress.row_start}));
}

const SavedTable* find_used_table(Connection& db) {
    const std::span<const SavedTable> tables = saved_tables();
    const auto used = std::ranges::find_if(tables, [&](const SavedTable& table) { return is_table_used(db, table); });
    return used == tables.end() ? nullptr : &*used;
}

void close_for_restore(Connection& db) {
    close_log(db);
    for_each_late_index(db, [](const SavedTable::SqliteIndex& index) { return "DROP INDEX IF EXISTS " + index.name; });
}

bool delete_some_rows(Connection& db) {
    const std::span<const SavedTable> tables = saved_tables();
    std::uint64_t deleted = 0;
    for (auto table = tables.rbegin(); table != tables.rend() && deleted < rows_in_one_delete; ++table) {
        deleted += db.execute(Sql(concat("DELETE FROM ", table->name, db.dialect().limit_delete(rows_in_one_delete))));
    }
    return deleted > 0;
}

void open_after_restore(Connection& db, Position restored) {
    note_wanted_topics(db);
    append_to_log(db, {next_position(std::max(newest_position(db), restored)), {{Change::Kind::reset}}});
}

TableLoader::TableLoader(Connection& db, const SavedTable& table, std::span<const std::string> columns)
    : rows_(db, concat("INSERT INTO ", table.name, " (", join({columns.begin(), columns.end()}, ", "), ")")) {
    for (const std::string& name : columns) {
        const auto column = std::ranges::find(table.columns, name, &SavedTable::Column::name);
        kinds_.push_back(table.columns.at(static_cast<std::size_t>(column - table.columns.begin())).kind);
    }
}

void TableLoader::add(const RawRow& cells) {
    using enum Sql::Value::Kind;
    for (std::size_t i = 0; const std::optional<std::string_view>& cell : cells) {
        const Sql::Value::Kind kind = kinds_.at(i++);
        const std::optional<std::int64_t> number = cell && kind == integer ? parse_integer(*cell) : std::nullopt;
        if (!cell || number) {
            rows_.cells().add({}, number);
        } else {
            // SQLite allows text where a number belongs, and gets it back. MySQL refuses it.
            rows_.cells().add_value({}, {kind == blob ? blob : text, 0, std::string(*cell)});
        }
    }
    ++added_ % rows_in_one_insert == 0 ? rows_.finish() : rows_.end_row();
}

}  // namespace shortlink
