#include "store/migrations/schema.hpp"

#include <algorithm>
#include <array>
#include <set>

#include "core/base/log.hpp"
#include "core/text/text.hpp"
#include "store/tables/log/store_time.hpp"

namespace shortlink {
namespace {

constexpr std::array all_migrations{
    Migration{1, 1, migrate_links},      Migration{2, 1, migrate_clicks},      Migration{3, 1, migrate_leases},
    Migration{4, 1, migrate_accounts},   Migration{5, 5, migrate_change_head}, Migration{6, 5, migrate_upkeep},
    Migration{7, 7, migrate_statistics}, Migration{8, 8, migrate_nodes},       Migration{9, 9, migrate_previews},
    Migration{10, 10, migrate_history},  Migration{11, 11, migrate_webhooks},  Migration{12, 12, migrate_teams},
    Migration{13, 12, migrate_restore},
};

std::set<std::int64_t> read_migrations(Connection& db) {
    std::set<std::int64_t> applied;
    for (Row& row : db.query(Sql("SELECT number, oldest_reader FROM shortlink_migrations"))) {
        const std::int64_t number = *applied.insert(row.integer()).first;
        if (row.integer() > all_migrations.back().number) {
            throw StoreError(StoreError::Kind::rejected,
                             concat("the database has migration ", number, ", which needs a newer ngx_shortlink"));
        }
    }
    return applied;
}

std::set<std::int64_t> read_or_begin_migrations(Connection& db, bool migrate) {
    try {
        return read_migrations(db);
    } catch (const StoreError& error) {
        if (error.kind() != StoreError::Kind::no_table) {
            throw;
        }
        if (!migrate) {
            throw StoreError(error.kind(),
                             concat(error.what(), "; start one node without migrate=off to create the tables"));
        }
    }
    create_table(db, {"shortlink_migrations",
                      "number INT NOT NULL, oldest_reader INT NOT NULL, applied_at BIGINT NOT NULL", "number"});
    return read_migrations(db);
}

void apply_missing_migrations(Connection& db, bool migrate) {
    const std::set<std::int64_t> applied = read_or_begin_migrations(db, migrate);
    for (const Migration& migration : all_migrations) {
        if (applied.contains(migration.number)) {
            continue;
        }
        if (!migrate) {
            throw StoreError(StoreError::Kind::rejected, concat("the database lacks migration ", migration.number,
                                                                "; start one node without migrate=off"));
        }
        // Migrations write times too, and the node has not polled yet.
        const Time now = whole_seconds(read_store_time(db));
        migration.apply(db);
        db.execute(Sql(db.dialect().insert_ignore())
                       .add(" INTO shortlink_migrations (number, oldest_reader, applied_at) VALUES ")
                       .add_row(migration.number, migration.oldest_reader, now));
        log(Severity::notice, concat("applied migration ", migration.number));
    }
}

}  // namespace

std::span<const Migration> migrations() { return all_migrations; }

void create_table(Connection& db, const Table& table) {
    for (const std::string& statement : db.dialect().create_table(table)) {
        db.execute(Sql(statement));
    }
}

void add_column(Connection& db, std::string_view table, std::string_view column) {
    try {
        db.execute(Sql(db.dialect().add_column(table, column)));
    } catch (const StoreError& failure) {
        try {
            // Another node may have added it.
            db.query(Sql(concat("SELECT ", column.substr(0, column.find(' ')), " FROM ", table, " LIMIT 1")));
        } catch (const StoreError&) {
            throw failure;
        }
    }
}

bool has_table(Connection& db, std::string_view name) {
    try {
        db.query(Sql(concat("SELECT 1 FROM ", name, " LIMIT 1")));
        return true;
    } catch (const StoreError& error) {
        if (error.kind() != StoreError::Kind::no_table) {
            throw;
        }
        return false;
    }
}

bool has_all_migrations(Connection& db) {
    try {
        const std::set<std::int64_t> applied = read_migrations(db);
        return std::ranges::all_of(all_migrations,
                                   [&](const Migration& each) { return applied.contains(each.number); });
    } catch (const StoreError& error) {
        if (error.kind() != StoreError::Kind::no_table) {
            throw;
        }
        return false;
    }
}

void refuse_newer_schema(Connection& db) { read_migrations(db); }

void ensure_schema(Connection& db, bool migrate) {
    for (int tries = 1;; ++tries) {
        try {
            return apply_missing_migrations(db, migrate);
        } catch (const StoreError& error) {
            // A node that is further on may have renamed or dropped a table under this one.
            if (error.kind() != StoreError::Kind::no_table || !migrate || tries == 5) {
                throw;
            }
        }
    }
}

}  // namespace shortlink
