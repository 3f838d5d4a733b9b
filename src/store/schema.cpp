#include "store/schema.hpp"

#include <array>
#include <set>

#include "core/log.hpp"
#include "core/text.hpp"

namespace shortlink {
namespace {

constexpr std::array all_migrations{
    Migration{1, 1, migrate_links},
    Migration{2, 1, migrate_clicks},
    Migration{3, 1, migrate_leases},
    Migration{4, 1, migrate_accounts},
};

Rows read_migrations(Connection& db, bool migrate) {
    const Sql select("SELECT number, oldest_reader FROM shortlink_migrations");
    try {
        return db.query(select);
    } catch (const StoreError& error) {
        if (error.kind() != StoreError::Kind::rejected) {
            throw;
        }
        if (!migrate) {
            throw StoreError(error.kind(),
                             concat(error.what(), "; start one node without migrate=off to create the tables"));
        }
    }
    create_table(db, {"shortlink_migrations",
                      "number INT NOT NULL, oldest_reader INT NOT NULL, applied_at BIGINT NOT NULL", "number"});
    return db.query(select);
}

}  // namespace

std::span<const Migration> migrations() { return all_migrations; }

void create_table(Connection& db, const Table& table) {
    for (const std::string& statement : db.dialect().create_table(table)) {
        db.execute(Sql(statement));
    }
}

void ensure_schema(Connection& db, bool migrate) {
    std::set<std::int64_t> applied;
    for (Row& row : read_migrations(db, migrate)) {
        const std::int64_t number = *applied.insert(row.integer()).first;
        if (row.integer() > all_migrations.back().number) {
            throw StoreError(StoreError::Kind::rejected,
                             concat("the database has migration ", number, ", which needs a newer ngx_shortlink"));
        }
    }
    for (const Migration& migration : all_migrations) {
        if (applied.contains(migration.number)) {
            continue;
        }
        if (!migrate) {
            throw StoreError(StoreError::Kind::rejected, concat("the database lacks migration ", migration.number,
                                                                "; start one node without migrate=off"));
        }
        migration.apply(db);
        db.execute(Sql(db.dialect().insert_ignore())
                       .add(" INTO shortlink_migrations (number, oldest_reader, applied_at) VALUES ")
                       .add_row(migration.number, migration.oldest_reader, current_time()));
        log(Severity::notice, concat("applied migration ", migration.number));
    }
}

}  // namespace shortlink
