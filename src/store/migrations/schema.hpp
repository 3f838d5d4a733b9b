// Numbered migrations. Any thread but the event loop.
//
// MySQL cannot roll DDL back and Galera has no cluster-wide lock, so there is no lock: every step of a
// migration must be safe to repeat and to run on several nodes at once. A released migration never changes.
#pragma once

#include <span>

#include "store/sql/connection.hpp"

namespace shortlink {

struct Migration {
    int number;
    // A release that knows fewer migrations than this refuses the database. One that only adds tables or
    // nullable columns leaves it as it was, so that old nodes keep running during an upgrade.
    int oldest_reader;
    void (*apply)(Connection&);
};

std::span<const Migration> migrations();

// Applies the missing migrations, or throws if `migrate` is off. Only reads when none is missing.
void ensure_schema(Connection& db, bool migrate);

// These two only read. Both throw if the database has a migration that this release must not run on.
bool has_all_migrations(Connection& db);
void refuse_newer_schema(Connection& db);

// For the files in migrations/.
void create_table(Connection& db, const Table& table);
// `column` is written as in a Table, such as `note {text}`, and must allow NULL. No row is rewritten.
void add_column(Connection& db, std::string_view table, std::string_view column);
bool has_table(Connection& db, std::string_view name);
void migrate_links(Connection& db);
void migrate_clicks(Connection& db);
void migrate_leases(Connection& db);
void migrate_accounts(Connection& db);
void migrate_change_head(Connection& db);
void migrate_upkeep(Connection& db);
void migrate_statistics(Connection& db);

// Once what 1.0.0 stored has been moved out of them.
void drop_old_statistics(Connection& db);
void migrate_nodes(Connection& db);
void migrate_previews(Connection& db);
void migrate_history(Connection& db);
void migrate_webhooks(Connection& db);
void migrate_teams(Connection& db);
void migrate_restore(Connection& db);

}  // namespace shortlink
