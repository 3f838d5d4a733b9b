#include "service/webhooks/webhooks.hpp"

#include <nlohmann/json.hpp>

#include "core/base/crypto.hpp"
#include "core/link/url.hpp"
#include "core/text/text.hpp"
#include "core/webhook/messages.hpp"
#include "core/webhook/signature.hpp"
#include "service/access/access_change.hpp"
#include "store/tables/clicks/stats_head.hpp"
#include "store/tables/webhooks/message_queue.hpp"
#include "store/tables/webhooks/webhook_table.hpp"

namespace shortlink {
namespace {

Problem no_such_webhook() { return {Error::not_found, "there is no webhook with this id"}; }

WebhookReport report_on_webhook(Connection& db, const Webhook& hook) {
    return {hook, load_backlog(db, hook.id), load_deliveries(db, hook.id)};
}

// The rest of a receiver's URL may be a secret.
Json webhook_in_history(const Webhook& hook) {
    return {{"host", split_url(hook.url).value_or(UrlParts()).host}, {"events", topics_to_json(hook.topics)}};
}

}  // namespace

Result<WebhookReport> Webhooks::add(const std::string& actor, const std::string& url, Topics topics) {
    // An id of 48 bits is exact in every JSON library.
    Webhook hook{static_cast<std::int64_t>(random_number() >> 16U) + 1, url, new_webhook_key(), topics};
    return commit_access_change(committer_, [&](Transaction& transaction) -> Result<WebhookReport> {
        if (load_webhooks(transaction.db).size() >= most_webhooks) {
            return Problem{Error::conflict, concat("there are ", most_webhooks, " webhooks, which is the limit")};
        }
        hook.created_at = transaction.now();
        insert_webhook(transaction.db, hook);
        transaction.record({"webhook.created", actor, concat(hook.id), changes_between({}, webhook_in_history(hook))});
        return WebhookReport{hook};
    });
}

Result<WebhookReport> Webhooks::restart(const std::string& actor, std::int64_t id, const WebhookChoices& choices) {
    store_.run(Purpose::general, recall_messages, id);
    const Refusal refusal = commit_access_change(committer_, [&](Transaction& transaction) -> Refusal {
        std::optional<Webhook> hook = load_webhook(transaction.db, id);
        if (!hook) {
            return no_such_webhook();
        }
        const Webhook before = *hook;
        hook->url = choices.url.value_or(hook->url);
        hook->topics = choices.topics.value_or(hook->topics);
        restart_webhook(transaction.db, *hook);
        if (hook->url != before.url || hook->topics.bits != before.topics.bits) {
            transaction.record({"webhook.updated", actor, concat(id),
                                changes_between(webhook_in_history(before), webhook_in_history(*hook))});
        }
        return {};
    });
    return refusal ? *refusal : get(id);
}

Refusal Webhooks::remove(const std::string& actor, std::int64_t id) {
    // All writers wait for the transaction, so it is left little to delete.
    for (const PreciseTime now = current_precise_time(); store_.run(Purpose::general, drop_messages, id, now) > 0;) {
    }
    return commit_access_change(committer_, [&](Transaction& transaction) -> Refusal {
        const std::optional<Webhook> hook = load_webhook(transaction.db, id);
        if (!hook) {
            return no_such_webhook();
        }
        // An upload that is under way could otherwise leave messages behind.
        lock_upload_head(transaction.db);
        delete_webhook(transaction.db, id);
        transaction.record({"webhook.deleted", actor, concat(id), changes_between(webhook_in_history(*hook), {})});
        return {};
    });
}

Result<WebhookReport> Webhooks::get(std::int64_t id) {
    return store_.run(Purpose::general, [&](Connection& db) -> Result<WebhookReport> {
        const std::optional<Webhook> hook = load_webhook(db, id);
        return hook ? Result(report_on_webhook(db, *hook)) : no_such_webhook();
    });
}

std::vector<WebhookReport> Webhooks::list() {
    return store_.run(Purpose::general, [](Connection& db) {
        std::vector<WebhookReport> reports;
        for (const Webhook& hook : load_webhooks(db)) {
            reports.push_back(report_on_webhook(db, hook));
        }
        return reports;
    });
}

}  // namespace shortlink
