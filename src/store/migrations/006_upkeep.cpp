// What the nodes' shortlink_purge lines state, and the marks that date a change log which is ahead of the clock.
#include "store/migrations/schema.hpp"

namespace shortlink {

void migrate_upkeep(Connection& db) {
    // NULL seconds stand for "off". The host is there for people to read.
    create_table(db,
                 {"shortlink_purge_choices",
                  "node {name} NOT NULL, name {name} NOT NULL, seconds BIGINT, host {name} NOT NULL", "node, name"});
    create_table(db, {"shortlink_change_marks", "position BIGINT NOT NULL, marked_us BIGINT NOT NULL", "position"});
}

}  // namespace shortlink
