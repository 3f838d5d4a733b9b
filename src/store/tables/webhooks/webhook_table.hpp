// The webhooks, their leases, and their latest deliveries. Not on the event loop.
#pragma once

#include <optional>
#include <span>
#include <vector>

#include "core/webhook/webhook.hpp"
#include "store/sql/connection.hpp"

namespace shortlink {

// The oldest first.
std::vector<Webhook> load_webhooks(Connection& db);
std::optional<Webhook> load_webhook(Connection& db, std::int64_t id);
// Inside a transaction.
std::optional<Webhook> lock_webhook(Connection& db, std::int64_t id);

// These four belong in a transaction that holds the log's head.
void insert_webhook(Connection& db, const Webhook& hook);
// Saves its URL and its topics, and ends any pause or back-off.
void restart_webhook(Connection& db, const Webhook& hook);
// With its queue and its deliveries.
void delete_webhook(Connection& db, std::int64_t id);
// Copies the topics of all webhooks into the log's head, where writers see them without a statement. The three above
// call it.
void note_wanted_topics(Connection& db);

// Renews the holder's leases, and takes those that have run out.
void hold_webhooks(Connection& db, std::int64_t holder, PreciseTime now, PreciseTime until);
void release_webhooks(Connection& db, std::int64_t holder);

// After lock_webhook(). Counts the deliveries in `hook`, and saves its pause and its back-off with them.
void record_deliveries(Connection& db, Webhook hook, std::span<const Delivery> deliveries);
// The newest first.
std::vector<Delivery> load_deliveries(Connection& db, std::int64_t hook_id);

}  // namespace shortlink
