// The last report of each node.
#include "store/migrations/schema.hpp"

namespace shortlink {

void migrate_nodes(Connection& db) {
    // The kind is part of the key, so that no edge can speak for a node with a store.
    create_table(db, {"shortlink_nodes",
                      "id {name} NOT NULL, is_edge INT NOT NULL, name {name} NOT NULL, version {name} NOT NULL,"
                      " applied BIGINT NOT NULL, autonomy_us BIGINT NOT NULL, spool_bytes BIGINT NOT NULL,"
                      " copy_links BIGINT NOT NULL, copy_is_complete INT NOT NULL, seen_us BIGINT NOT NULL,"
                      " forgotten_us BIGINT",
                      "id, is_edge"});
}

}  // namespace shortlink
