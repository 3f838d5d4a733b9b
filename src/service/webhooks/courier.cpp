#include "service/webhooks/courier.hpp"

#include <algorithm>

#include "core/text/text.hpp"
#include "store/tables/webhooks/message_queue.hpp"
#include "store/tables/webhooks/webhook_table.hpp"

namespace shortlink {
namespace {

constexpr std::size_t messages_in_round = 1000;
constexpr std::size_t messages_after_failure = 32;
// Messages go out one by one, and so in order, until a receiver is this far behind.
constexpr std::size_t backlog_in_order = 100;
constexpr std::size_t widest_round = 32;

}  // namespace

void Courier::deliver(const std::function<bool()>& may_go_on) {
    // What an exception has left under way points into a round that is gone.
    sender_.call_off();
    while (may_go_on()) {
        std::vector<Message> messages =
            store_.run(Purpose::general, load_due_messages, hook_id_, current_precise_time(),
                       has_failed_ ? messages_after_failure : messages_in_round);
        const std::optional<Webhook> hook =
            messages.empty() ? std::nullopt : store_.run(Purpose::general, load_webhook, hook_id_);
        if (!hook || !hook->is_due(current_precise_time())) {
            return;
        }
        if (messages.size() <= backlog_in_order) {
            width_ = 1;
        }
        Round round(std::move(messages));
        round.send(sender_, *hook, width_, may_go_on);
        record(round);
        report(round);
        has_failed_ = round.failure().has_value();
        if (round.unsent() > backlog_in_order) {
            width_ = std::min(width_ * 2, widest_round);
        }
    }
}

void Courier::record(const Round& round) {
    store_.transact(Purpose::general, [&](Connection& db) {
        std::optional<Webhook> hook = lock_webhook(db, hook_id_);
        if (!hook) {
            return;
        }
        delete_messages(db, hook_id_, round.delivered_ids());
        for (const Message* message : round.refused()) {
            save_refusals(db, hook_id_, *message);
        }
        round.apply_to(*hook);
        record_deliveries(db, *hook, round.deliveries());
    });
}

// The URL stays out of the log, since it may hold a secret.
void Courier::report(const Round& round) {
    counters_.add(Counter::webhook_successes, round.delivered_ids().size());
    counters_.add(Counter::webhook_failures, round.deliveries().size() - round.delivered_ids().size());
    if (const std::optional<Delivery>& failure = round.failure()) {
        complain_(Severity::warning,
                  concat("the webhook ", hook_id_, " is not delivered: ",
                         failure->status == 0 ? failure->fault : concat("status ", failure->status)));
    }
}

}  // namespace shortlink
