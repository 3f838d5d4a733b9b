#include "store/tables/webhooks/message_queue.hpp"

#include <algorithm>
#include <map>
#include <nlohmann/json.hpp>
#include <set>

#include "core/link/change.hpp"
#include "core/text/text.hpp"
#include "core/webhook/messages.hpp"
#include "store/sql/row_inserter.hpp"

namespace shortlink {
namespace {

constexpr std::string_view message_id_prefix = "msg_";
constexpr std::size_t position_digits = 18;
constexpr std::size_t message_batch = 1000;
constexpr std::size_t click_messages_in_one_read = 100;
constexpr std::int64_t most_loaded_message_bytes = 4'000'000;

std::string with_digits(std::uint64_t number, std::size_t digits) {
    const std::string text = std::to_string(number);
    return std::string(digits - std::min(digits, text.size()), '0') + text;
}

std::string start_of_message_ids(Position position) {
    return concat(message_id_prefix, with_digits(position, position_digits));
}

// The topic tells an upload from a commit that has the same position.
std::string message_id(Position position, std::size_t place, Topic topic) {
    return concat(start_of_message_ids(position), with_digits(place, 7), static_cast<int>(topic));
}

PreciseTime time_of_message(const std::string& id) {
    const std::string position = id.substr(message_id_prefix.size(), position_digits);
    return PreciseTime(std::chrono::microseconds(parse_integer(position).value_or(0)));
}

Sql select_queued(Connection& db, std::string_view columns, std::int64_t hook_id) {
    return Sql(concat("SELECT ", columns, " FROM shortlink_webhook_queue", db.dialect().use_primary_key(),
                      " WHERE hook_id = ?"),
               hook_id);
}

// Leaves out those that have been dropped meanwhile.
void load_message_bodies(Connection& db, std::int64_t hook_id, std::vector<Message>& messages) {
    std::vector<std::string_view> ids;
    for (const Message& message : messages) {
        ids.emplace_back(message.id);
    }
    std::map<std::string, std::string> bodies;
    for (Row& row : db.query(select_queued(db, "id, body", hook_id).add(" AND id IN ").add_list(ids))) {
        std::string id = row.text();
        bodies.emplace(std::move(id), row.text());
    }
    for (Message& message : messages) {
        message.body = std::move(bodies[message.id]);
    }
    std::erase_if(messages, [](const Message& message) { return message.body.empty(); });
}

void drop_counts_from(Connection& db, std::int64_t hook_id, const std::string& id, const std::string& body,
                      std::span<const HeldCode> codes) {
    const PreciseTime time = time_of_message(id);
    std::set<std::string> keys;
    for (const HeldCode& held : codes) {
        if (held.link_created_at <= time && time <= held.until && contains(body, dump_json(code_of(held.key)))) {
            keys.insert(held.key);
        }
    }
    if (keys.empty()) {
        return;
    }
    const std::string rest = without_counts(body, [&](const std::string& key) { return keys.contains(key); });
    Sql change = rest.empty() ? Sql("DELETE FROM shortlink_webhook_queue")
                              : Sql("UPDATE shortlink_webhook_queue SET size = ?, body = ?", rest.size(), rest);
    db.execute(change.add(" WHERE hook_id = ? AND id = ?", hook_id, id));
}

}  // namespace

void queue_messages(Connection& db, std::span<const Webhook> hooks, Position position,
                    std::span<const Message> messages) {
    RowInserter rows(db, "INSERT INTO shortlink_webhook_queue (hook_id, id, topic, link, size, body)");
    for (const Webhook& hook : hooks) {
        for (std::size_t place = 0; place < messages.size(); ++place) {
            if (const Message& message = messages[place]; hook.topics.has(message.topic)) {
                rows.add(hook.id, message_id(position, place, message.topic), static_cast<int>(message.topic),
                         message.link, message.body.size(), message.body);
            }
        }
    }
    rows.finish();
}

std::vector<Message> load_due_messages(Connection& db, std::int64_t hook_id, PreciseTime now, std::size_t limit) {
    std::vector<Message> messages;
    std::int64_t bytes = 0;
    for (Row& row : db.query(select_queued(db, "topic, link, id, refusals, set_aside_us, size", hook_id)
                                 .add(" AND (set_aside_us <= ? OR set_aside_us > ?) ORDER BY id LIMIT ?", now,
                                      now + 2 * longest_retry_wait, limit))) {
        messages.push_back(
            {static_cast<Topic>(row.integer()), row.integer(), {}, row.text(), row.integer(), row.precise_time()});
        bytes += row.integer();
        if (bytes >= most_loaded_message_bytes) {
            break;
        }
    }
    if (!messages.empty()) {
        load_message_bodies(db, hook_id, messages);
    }
    return messages;
}

void delete_messages(Connection& db, std::int64_t hook_id, std::span<const std::string> ids) {
    for_each_chunk(ids, message_batch, [&](std::span<const std::string> chunk) {
        db.execute(Sql("DELETE FROM shortlink_webhook_queue WHERE hook_id = ? AND id IN ", hook_id).add_list(chunk));
    });
}

void save_refusals(Connection& db, std::int64_t hook_id, const Message& message) {
    db.execute(Sql("UPDATE shortlink_webhook_queue SET refusals = ?, set_aside_us = ? WHERE hook_id = ? AND id = ?",
                   message.refusals, message.set_aside_until, hook_id, message.id));
}

void recall_messages(Connection& db, std::int64_t hook_id) {
    db.execute(
        Sql("UPDATE shortlink_webhook_queue SET set_aside_us = 1 WHERE hook_id = ? AND set_aside_us > 1", hook_id));
}

std::size_t drop_messages(Connection& db, std::int64_t hook_id, PreciseTime end) {
    std::vector<std::string> ids;
    for (Row& row :
         db.query(select_queued(db, "id", hook_id)
                      .add(" AND id < ? ORDER BY id LIMIT ?", start_of_message_ids(position_at(end)), message_batch))) {
        ids.push_back(row.text());
    }
    delete_messages(db, hook_id, ids);
    return ids.size();
}

void drop_messages_of_links(Connection& db, std::span<const Webhook> hooks, std::span<const std::int64_t> links) {
    for (const Webhook& hook : hooks) {
        for_each_chunk(links, message_batch, [&](std::span<const std::int64_t> chunk) {
            db.execute(
                Sql("DELETE FROM shortlink_webhook_queue WHERE hook_id = ? AND link IN ", hook.id).add_list(chunk));
        });
    }
}

void move_messages_of_link(Connection& db, std::span<const Webhook> hooks, std::int64_t from, std::int64_t to) {
    for (const Webhook& hook : hooks) {
        db.execute(
            Sql("UPDATE shortlink_webhook_queue SET link = ? WHERE link = ? AND hook_id = ?", to, from, hook.id));
    }
}

void drop_counts_of_links(Connection& db, std::span<const Webhook> hooks, std::span<const HeldCode> codes) {
    for (const Webhook& hook : hooks) {
        std::string id;
        for (bool has_more = !codes.empty(); has_more;) {
            Rows rows = db.query(Sql("SELECT id, body FROM shortlink_webhook_queue")
                                     .add(db.dialect().use_index("shortlink_webhook_queue_link"))
                                     .add(" WHERE hook_id = ? AND link = 0 AND id > ? ORDER BY id LIMIT ?", hook.id, id,
                                          click_messages_in_one_read));
            for (Row& row : rows) {
                id = row.text();
                drop_counts_from(db, hook.id, id, row.text(), codes);
            }
            has_more = rows.size() == click_messages_in_one_read;
        }
    }
}

std::optional<PreciseTime> oldest_message(Connection& db, std::int64_t hook_id) {
    Rows rows = db.query(select_queued(db, "id", hook_id).add(" ORDER BY id LIMIT 1"));
    return rows.empty() ? std::nullopt : std::optional(time_of_message(rows[0].text()));
}

Backlog load_backlog(Connection& db, std::int64_t hook_id) {
    const Sql count = Sql("SELECT COUNT(*) FROM shortlink_webhook_queue")
                          .add(db.dialect().use_index("shortlink_webhook_queue_link"))
                          .add(" WHERE hook_id = ?", hook_id);
    return {db.query(count).at(0).integer(), oldest_message(db, hook_id)};
}

}  // namespace shortlink
