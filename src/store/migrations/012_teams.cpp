// Teams and their members, the scopes of keys, and the quotas of users and teams.
#include "store/migrations/schema.hpp"

namespace shortlink {

void migrate_teams(Connection& db) {
    // A team is a row among the users, so that no two of either have the same name.
    add_column(db, "shortlink_users", "is_team INT");
    add_column(db, "shortlink_keys", "scope INT");
    create_table(db, {"shortlink_members",
                      "user_name {name} NOT NULL, team {name} NOT NULL, role INT NOT NULL",
                      "user_name, team",
                      {{"shortlink_members_team", "team"}}});
    create_table(db,
                 {"shortlink_owner_quotas",
                  "id BIGINT NOT NULL, quota_creates BIGINT, quota_redirects BIGINT, quota_period INT NOT NULL", "id"});
}

}  // namespace shortlink
