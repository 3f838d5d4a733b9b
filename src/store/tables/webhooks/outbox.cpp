#include "store/tables/webhooks/outbox.hpp"

#include <algorithm>

#include "core/webhook/messages.hpp"
#include "store/tables/webhooks/message_queue.hpp"
#include "store/tables/webhooks/webhook_table.hpp"

namespace shortlink {

void Outbox::tell_of_creation(const Link& link, std::string_view base_url) {
    // An import also brings deleted codes.
    if (wanted_.has(Topic::created) && link.state != LinkState::deleted) {
        const std::string& actor = link.creator.empty() ? link.owner : link.creator;
        messages_.push_back(link_message(Topic::created, now_, link, base_url, actor));
    }
}

void Outbox::tell_of_change(const Link& before, const Link& after, const Event& event, std::string_view base_url) {
    if (wanted_.bits != 0 && before.code != after.code) {
        const auto [from, to] = renamed_.emplace_back(link_digest(before.key()), link_digest(after.key()));
        for (Message& message : messages_) {
            message.link = message.link == from ? to : message.link;
        }
    }
    if (const std::optional<Topic> topic = topic_names.parse(event.type); topic && wanted_.has(*topic)) {
        messages_.push_back(
            link_message(*topic, now_, topic == Topic::deleted ? before : after, base_url, event.actor, event.changes));
    }
}

void Outbox::tell_of_erasure(const Link& link, const std::string& actor) {
    if (wanted_.bits != 0) {
        erased_.push_back(link_digest(link.key()));
        std::erase_if(messages_, [&](const Message& message) { return message.link == erased_.back(); });
        messages_.push_back(erasure_message(now_, link, actor));
    }
}

void Outbox::save(Connection& db, Position position) const {
    if (messages_.empty() && renamed_.empty()) {
        return;
    }
    const std::vector<Webhook> hooks = load_webhooks(db);
    for (const auto& [from, to] : renamed_) {
        move_messages_of_link(db, hooks, from, to);
    }
    drop_messages_of_links(db, hooks, erased_);
    queue_messages(db, hooks, position, messages_);
}

}  // namespace shortlink
