// Webhooks, the messages that wait for them, and their latest deliveries.
#include "store/migrations/schema.hpp"

namespace shortlink {

void migrate_webhooks(Connection& db) {
    create_table(db, {"shortlink_webhooks",
                      "id BIGINT NOT NULL, url {text} NOT NULL, signing_key {bytes} NOT NULL, topics INT NOT NULL,"
                      " created_at BIGINT NOT NULL, is_paused INT NOT NULL DEFAULT 0,"
                      " failures_in_a_row BIGINT NOT NULL DEFAULT 0, retry_us BIGINT NOT NULL DEFAULT 0,"
                      " delivered BIGINT NOT NULL DEFAULT 0, failed BIGINT NOT NULL DEFAULT 0,"
                      " holder BIGINT NOT NULL DEFAULT 0, held_until_us BIGINT NOT NULL DEFAULT 0",
                      "id"});
    create_table(db, {"shortlink_webhook_queue",
                      "hook_id BIGINT NOT NULL, id {name} NOT NULL, topic INT NOT NULL, link BIGINT NOT NULL,"
                      " refusals INT NOT NULL DEFAULT 0, set_aside_us BIGINT NOT NULL DEFAULT 0, size INT NOT NULL,"
                      " body {text} NOT NULL",
                      "hook_id, id",
                      {{"shortlink_webhook_queue_link", "hook_id, link"}}});
    create_table(db, {"shortlink_webhook_deliveries",
                      "hook_id BIGINT NOT NULL, slot INT NOT NULL, message_id {name} NOT NULL, topic INT NOT NULL,"
                      " sent_us BIGINT NOT NULL, took_ms BIGINT NOT NULL, status INT NOT NULL, fault {text}",
                      "hook_id, slot"});
    add_column(db, "shortlink_change_head", "wanted_topics INT");
}

}  // namespace shortlink
