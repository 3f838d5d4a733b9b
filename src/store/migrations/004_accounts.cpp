// Users, keys, the use of quotas, and blocks.
#include "store/migrations/schema.hpp"

namespace shortlink {

void migrate_accounts(Connection& db) {
    // A deleted user keeps the row, so that the name is never given out again.
    create_table(db, {"shortlink_users",
                      "name {name} NOT NULL, password_hash {text}, is_admin INT NOT NULL, blocked INT NOT NULL,"
                      " deleted INT NOT NULL, created_at BIGINT NOT NULL",
                      "name"});
    // Digests are unique because their writers hold the log's head.
    create_table(db, {"shortlink_keys",
                      "id BIGINT NOT NULL, kind INT NOT NULL, owner {name} NOT NULL, label {text}, digest {bytes},"
                      " created_at BIGINT NOT NULL, expires_at BIGINT, quota_creates BIGINT, quota_redirects BIGINT,"
                      " quota_period INT NOT NULL, signing_token {name}, admin_proof {bytes}",
                      "id",
                      {{"shortlink_keys_digest", "digest"},
                       {"shortlink_keys_owner", "owner, kind"},
                       {"shortlink_keys_expiry", "kind, expires_at"},
                       {"shortlink_keys_metered", "quota_redirects"},
                       {"shortlink_keys_signing", "signing_token"}}});
    create_table(db, {"shortlink_usage",
                      "key_id BIGINT NOT NULL, meter INT NOT NULL, period_end BIGINT NOT NULL, used BIGINT NOT NULL,"
                      " allowed BIGINT NOT NULL",
                      "key_id, meter, period_end",
                      {{"shortlink_usage_period", "period_end"}}});
    // A lifted block keeps its row, with the log position of the change, so that workers load only what is new.
    create_table(db, {"shortlink_blocks",
                      "id BIGINT NOT NULL, kind INT NOT NULL, target {name} NOT NULL, reason {text},"
                      " created_at BIGINT NOT NULL, lifted INT NOT NULL, position BIGINT NOT NULL",
                      "id",
                      {{"shortlink_blocks_position", "position, id"}}});
    db.execute(Sql(db.dialect().insert_ignore())
                   .add(" INTO shortlink_users (name, is_admin, blocked, deleted, created_at)"
                        " VALUES ('admin', 1, 0, 0, ?)",
                        current_time()));
}

}  // namespace shortlink
