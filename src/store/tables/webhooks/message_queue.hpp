// The messages that wait for each webhook, with the very bytes that will be sent. Not on the event loop.
//
// A message is written in the transaction that it tells of, and deleted once it is delivered. Its id is made from that
// transaction's position, so ids sort by time.
#pragma once

#include <span>
#include <vector>

#include "core/history/held_code.hpp"
#include "core/link/link.hpp"
#include "core/webhook/webhook.hpp"
#include "store/sql/connection.hpp"

namespace shortlink {

// For each of the hooks that has their topic. Inside a transaction that holds the head of the log or of the uploads,
// which gives the position and keeps the hooks from being deleted.
void queue_messages(Connection& db, std::span<const Webhook> hooks, Position position,
                    std::span<const Message> messages);

// The oldest that are not set aside.
std::vector<Message> load_due_messages(Connection& db, std::int64_t hook_id, PreciseTime now, std::size_t limit);
void delete_messages(Connection& db, std::int64_t hook_id, std::span<const std::string> ids);
void save_refusals(Connection& db, std::int64_t hook_id, const Message& message);
// Makes those that are set aside due.
void recall_messages(Connection& db, std::int64_t hook_id);

// Deletes a batch of those from before `end`, and returns how many.
std::size_t drop_messages(Connection& db, std::int64_t hook_id, PreciseTime end);

// Both take values of Message::link.
void drop_messages_of_links(Connection& db, std::span<const Webhook> hooks, std::span<const std::int64_t> links);
void move_messages_of_link(Connection& db, std::span<const Webhook> hooks, std::int64_t from, std::int64_t to);

// Takes the links' counts out of the messages about clicks. It reads all of those, so it is not for a transaction.
void drop_counts_of_links(Connection& db, std::span<const Webhook> hooks, std::span<const HeldCode> codes);

std::optional<PreciseTime> oldest_message(Connection& db, std::int64_t hook_id);
Backlog load_backlog(Connection& db, std::int64_t hook_id);

}  // namespace shortlink
