// Webhooks, and their latest deliveries.
#include <algorithm>
#include <array>
#include <nlohmann/json.hpp>

#include "api/rest/routes.hpp"
#include "core/link/url.hpp"
#include "core/text/escapes.hpp"
#include "core/text/text.hpp"
#include "core/webhook/messages.hpp"
#include "core/webhook/signature.hpp"

namespace shortlink {
namespace {

Result<std::string> read_webhook_url(const Json& value) {
    Result<std::string> text = read_string(value, "url");
    if (!text.ok()) {
        return text;
    }
    Result<std::string> url = split_url(*text) ? check_url(*text, Policy())
                                               : Problem{Error::invalid_url, "it must start with https:// or http://"};
    if (!url.ok() || url->starts_with('/')) {
        return field_problem("url", "is wrong: " + (url.ok() ? "it has no host" : url.problem().detail),
                             Error::invalid_url);
    }
    return url;
}

Result<Topics> read_topics(const Json& value) {
    const std::string known = join({topic_names.names.begin(), topic_names.names.end()}, ", ");
    if (!value.is_array() || value.empty()) {
        return field_problem("events", "must be a list of one or more of " + known);
    }
    Topics topics;
    for (const Json& item : value) {
        const std::string name = item.is_string() ? item.get<std::string>() : dump_json(item);
        const std::optional<Topic> topic = topic_names.parse(name);
        if (!topic) {
            return field_problem("events", concat("has ", quote(name), ", which is none of ", known));
        }
        topics.add(*topic);
    }
    return topics;
}

Result<WebhookChoices> read_webhook_choices(const Call& call) {
    const Result<Json> body = call.json();
    WebhookChoices choices;
    Refusal refusal = body.ok() ? check_object(*body, "", {"url", "events"}) : body.problem();
    if (!refusal && body->contains("url")) {
        refusal = assign(choices.url, read_webhook_url((*body)["url"]));
    }
    if (!refusal && body->contains("events")) {
        refusal = assign(choices.topics, read_topics((*body)["events"]));
    }
    return refusal ? *refusal : Result(choices);
}

Json delivery_to_json(const Delivery& delivery) {
    return {{"id", delivery.message_id},
            {"type", topic_names.of(delivery.topic)},
            {"time", format_time(whole_seconds(delivery.time))},
            {"ok", delivery.is_success()},
            {"status", delivery.status == 0 ? Json() : Json(delivery.status)},
            {"error", null_if_empty(delivery.fault)},
            {"duration_ms", delivery.duration.count()}};
}

Json webhook_to_json(const WebhookReport& report) {
    const auto& [hook, backlog, deliveries] = report;
    const bool is_failing = hook.failures_in_a_row > 0;
    return {
        {"id", hook.id},
        {"url", hook.url},
        {"events", topics_to_json(hook.topics)},
        {"created_at", format_time(hook.created_at)},
        {"state", hook.is_paused ? "paused" : (is_failing ? "failing" : "ok")},
        {"backlog", backlog.messages},
        {"waiting_since", backlog.oldest ? Json(format_time(whole_seconds(*backlog.oldest))) : Json()},
        {"next_attempt_at", is_failing && !hook.is_paused ? Json(format_time(whole_seconds(hook.retry_at))) : Json()},
        {"last_result", deliveries.empty() ? Json() : delivery_to_json(deliveries.front())},
        {"delivered", hook.delivered},
        {"failed", hook.failed}};
}

std::int64_t webhook_id(const Call& call) { return parse_integer(call.arguments[0]).value_or(0); }

Result<Response> webhook_response(const Result<WebhookReport>& report) {
    return report.ok() ? Result(json_response(200, webhook_to_json(*report))) : report.problem();
}

Result<Response> post_webhook(Call& call) {
    const Result<WebhookChoices> choices = read_webhook_choices(call);
    if (!choices.ok() || !choices->url) {
        return choices.ok() ? field_problem("url", "is required", Error::invalid_url) : choices.problem();
    }
    const Result<WebhookReport> added =
        call.services.webhooks().add(call.caller.name, *choices->url, choices->topics.value_or(all_topics));
    if (!added.ok()) {
        return added.problem();
    }
    Json reply = webhook_to_json(*added);
    reply["secret"] = webhook_secret(added->hook.key);
    return json_response(201, reply);
}

Result<Response> get_webhooks(Call& call) {
    if (const Result<Form> query = call.query({}); !query.ok()) {
        return query.problem();
    }
    Json list = Json::array();
    std::ranges::transform(call.services.webhooks().list(), std::back_inserter(list), webhook_to_json);
    return json_response(200, {{"webhooks", std::move(list)}});
}

Result<Response> get_webhook(Call& call) { return webhook_response(call.services.webhooks().get(webhook_id(call))); }

Result<Response> patch_webhook(Call& call) {
    const Result<WebhookChoices> choices = read_webhook_choices(call);
    return webhook_response(choices.ok()
                                ? call.services.webhooks().restart(call.caller.name, webhook_id(call), *choices)
                                : choices.problem());
}

Result<Response> delete_webhook_route(Call& call) {
    return no_content_unless(call.services.webhooks().remove(call.caller.name, webhook_id(call)));
}

Result<Response> post_webhook_retry(Call& call) {
    return webhook_response(call.services.webhooks().restart(call.caller.name, webhook_id(call)));
}

Result<Response> get_deliveries(Call& call) {
    const Result<Form> query = call.query({});
    const Result<WebhookReport> report = query.ok() ? call.services.webhooks().get(webhook_id(call)) : query.problem();
    if (!report.ok()) {
        return report.problem();
    }
    Json list = Json::array();
    std::ranges::transform(report->deliveries, std::back_inserter(list), delivery_to_json);
    return json_response(200, {{"deliveries", std::move(list)}});
}

}  // namespace

// A receiver's URL is often a secret, so even reading takes a key with all rights.
std::span<const Route> webhook_routes() {
    static constexpr std::array routes{
        Route{"POST", "v1/webhooks", Needs::admin, post_webhook},
        Route{"GET", "v1/webhooks", Needs::admin, get_webhooks},
        Route{"GET", "v1/webhooks/{id}", Needs::admin, get_webhook},
        Route{"PATCH", "v1/webhooks/{id}", Needs::admin, patch_webhook},
        Route{"DELETE", "v1/webhooks/{id}", Needs::admin, delete_webhook_route},
        Route{"POST", "v1/webhooks/{id}/retry", Needs::admin, post_webhook_retry},
        Route{"GET", "v1/webhooks/{id}/deliveries", Needs::admin, get_deliveries},
    };
    return routes;
}

}  // namespace shortlink
