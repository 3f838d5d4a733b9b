// What nodes share out among themselves: the numbers behind generated codes, and long walks over a table.
#include "store/migrations/schema.hpp"

namespace shortlink {

void migrate_leases(Connection& db) {
    create_table(db, {"shortlink_leases", "name {code} NOT NULL, next_free BIGINT NOT NULL", "name"});
    create_table(
        db, {"shortlink_walks", "name {name} NOT NULL, last_key {text} NOT NULL, stepped_us BIGINT NOT NULL", "name"});
}

}  // namespace shortlink
