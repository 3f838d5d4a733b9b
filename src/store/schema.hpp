// Numbered migrations. Any thread but the event loop.
//
// MySQL cannot roll DDL back and Galera has no cluster-wide lock, so there is no lock: every step of a
// migration must be safe to repeat and to run on several nodes at once. A released migration never changes.
#pragma once

#include <span>

#include "store/connection.hpp"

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

// For the files in migrations/.
void create_table(Connection& db, const Table& table);
void migrate_links(Connection& db);
void migrate_clicks(Connection& db);
void migrate_leases(Connection& db);
void migrate_accounts(Connection& db);

}  // namespace shortlink
