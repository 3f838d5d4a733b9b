#include "store/tables/webhooks/webhook_table.hpp"

#include <map>
#include <utility>

#include "store/sql/row_inserter.hpp"

namespace shortlink {
namespace {

std::vector<Webhook> select_webhooks(Connection& db, const Sql& rest) {
    std::vector<Webhook> hooks;
    for (Row& row : db.query(Sql("SELECT id, url, signing_key, topics, created_at, is_paused, failures_in_a_row,"
                                 " retry_us, delivered, failed, holder, held_until_us FROM shortlink_webhooks")
                                 .add_sql(rest))) {
        hooks.push_back({row.integer(),
                         row.text(),
                         row.text(),
                         {row.natural()},
                         row.time(),
                         row.integer() != 0,
                         row.integer(),
                         row.precise_time(),
                         row.integer(),
                         row.integer(),
                         row.integer(),
                         row.precise_time()});
    }
    return hooks;
}

std::optional<Webhook> select_webhook(Connection& db, std::int64_t id, std::string_view lock) {
    std::vector<Webhook> hooks = select_webhooks(db, Sql(" WHERE id = ?", id).add(lock));
    return hooks.empty() ? std::nullopt : std::optional(std::move(hooks.front()));
}

}  // namespace

std::vector<Webhook> load_webhooks(Connection& db) { return select_webhooks(db, Sql(" ORDER BY created_at, id")); }

std::optional<Webhook> load_webhook(Connection& db, std::int64_t id) { return select_webhook(db, id, {}); }

std::optional<Webhook> lock_webhook(Connection& db, std::int64_t id) {
    return select_webhook(db, id, db.dialect().for_update());
}

void insert_webhook(Connection& db, const Webhook& hook) {
    db.execute(Sql("INSERT INTO shortlink_webhooks (id, url, signing_key, topics, created_at) VALUES ")
                   .add_row(hook.id, hook.url, Blob{hook.key}, hook.topics.bits, hook.created_at));
    note_wanted_topics(db);
}

void restart_webhook(Connection& db, const Webhook& hook) {
    db.execute(
        Sql("UPDATE shortlink_webhooks SET url = ?, topics = ?, is_paused = 0, failures_in_a_row = 0, retry_us = 0"
            " WHERE id = ?",
            hook.url, hook.topics.bits, hook.id));
    note_wanted_topics(db);
}

void delete_webhook(Connection& db, std::int64_t id) {
    db.execute(Sql("DELETE FROM shortlink_webhooks WHERE id = ?", id));
    db.execute(Sql("DELETE FROM shortlink_webhook_queue WHERE hook_id = ?", id));
    db.execute(Sql("DELETE FROM shortlink_webhook_deliveries WHERE hook_id = ?", id));
    note_wanted_topics(db);
}

void note_wanted_topics(Connection& db) {
    Topics wanted;
    for (const Webhook& hook : load_webhooks(db)) {
        wanted.bits |= hook.topics.bits;
    }
    db.execute(Sql("UPDATE shortlink_change_head SET wanted_topics = ? WHERE id = 1", wanted.bits));
}

void hold_webhooks(Connection& db, std::int64_t holder, PreciseTime now, PreciseTime until) {
    // A lease that ends long after this one would was given while the store's clock was wrong.
    db.execute(
        Sql("UPDATE shortlink_webhooks SET holder = ?, held_until_us = ?"
            " WHERE holder = ? OR held_until_us NOT BETWEEN ? AND ?",
            holder, until, holder, now, until + (until - now)));
}

void release_webhooks(Connection& db, std::int64_t holder) {
    db.execute(Sql("UPDATE shortlink_webhooks SET holder = 0, held_until_us = 0 WHERE holder = ?", holder));
}

// Successes and failures each go round a ring of slots, so nothing has to be pruned.
void record_deliveries(Connection& db, Webhook hook, std::span<const Delivery> deliveries) {
    std::map<std::int64_t, const Delivery*> slots;
    for (const Delivery& delivery : deliveries) {
        slots[delivery.is_success() ? hook.delivered++ % kept_deliveries
                                    : kept_deliveries + hook.failed++ % kept_deliveries] = &delivery;
    }
    RowInserter rows(db,
                     "REPLACE INTO shortlink_webhook_deliveries (hook_id, slot, message_id, topic, sent_us, took_ms, "
                     "status, fault)");
    for (const auto& [slot, delivery] : slots) {
        rows.add(hook.id, slot, delivery->message_id, static_cast<int>(delivery->topic), delivery->time,
                 delivery->duration.count(), delivery->status, or_null(delivery->fault));
    }
    rows.finish();
    db.execute(
        Sql("UPDATE shortlink_webhooks SET is_paused = ?, failures_in_a_row = ?, retry_us = ?, delivered = ?,"
            " failed = ? WHERE id = ?",
            hook.is_paused, hook.failures_in_a_row, hook.retry_at, hook.delivered, hook.failed, hook.id));
}

std::vector<Delivery> load_deliveries(Connection& db, std::int64_t hook_id) {
    std::vector<Delivery> deliveries;
    for (Row& row : db.query(Sql("SELECT message_id, topic, sent_us, took_ms, status, fault"
                                 " FROM shortlink_webhook_deliveries WHERE hook_id = ? ORDER BY sent_us DESC",
                                 hook_id))) {
        deliveries.push_back({row.text(), static_cast<Topic>(row.integer()), row.precise_time(),
                              std::chrono::milliseconds(row.integer()), static_cast<int>(row.integer()), row.text()});
    }
    return deliveries;
}

}  // namespace shortlink
