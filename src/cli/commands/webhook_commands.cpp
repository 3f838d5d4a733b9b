// webhook create, list, get, edit, retry, deliveries and delete.
#include <nlohmann/json.hpp>

#include "cli/base/output.hpp"

namespace shortlink::cli {
namespace {

std::string webhook_path(const std::string& id) { return "webhooks/" + path_segment(id); }

Option webhook_events_option() {
    return {"events", "--event", Option::Kind::list, "TYPE", "Such as link.created; may repeat; all by default"};
}

Options webhook_settings() {
    return {{"url", "--url", Option::Kind::text, "URL", "The receiver"}, webhook_events_option()};
}

// For people, the last result is its status or its error.
Json with_plain_result(const Arguments& arguments, Json hook) {
    if (Json& last = hook.at("last_result"); !arguments.is_on("json") && !last.is_null()) {
        last = Json(last.at(last.at("status").is_null() ? "error" : "status"));
    }
    return hook;
}

int print_webhook(const Arguments& arguments, const Json& hook) {
    print_object(arguments, with_plain_result(arguments, hook),
                 {"id", "url", "events", "secret", "state", "backlog", "waiting_since", "next_attempt_at",
                  "last_result", "delivered", "failed", "created_at"});
    return all_done;
}

int run_webhook_create(Client& client, const Arguments& arguments) {
    return print_webhook(arguments,
                         client.call({"POST", "webhooks", dump_json(arguments.to_json(webhook_settings()))}));
}

int run_webhook_list(Client& client, const Arguments& arguments) {
    Json reply = client.get("webhooks");
    for (Json& hook : reply.at("webhooks")) {
        hook = with_plain_result(arguments, hook);
    }
    arguments.is_on("json")
        ? print_json(reply)
        : print_table(reply.at("webhooks"), {"id", "url", "events", "state", "backlog", "last_result"});
    return all_done;
}

int run_webhook_get(Client& client, const Arguments& arguments) {
    return print_webhook(arguments, client.get(webhook_path(arguments.text("id"))));
}

int run_webhook_edit(Client& client, const Arguments& arguments) {
    const Json changes = arguments.to_json(webhook_settings());
    if (changes.empty()) {
        throw UsageError("say what to change, with --url or --event");
    }
    return print_webhook(arguments, client.call({"PATCH", webhook_path(arguments.text("id")), dump_json(changes)}));
}

int run_webhook_retry(Client& client, const Arguments& arguments) {
    return print_webhook(arguments, client.call({"POST", webhook_path(arguments.text("id")) + "/retry", "{}"}));
}

int run_webhook_deliveries(Client& client, const Arguments& arguments) {
    const Json reply = client.get(webhook_path(arguments.text("id")) + "/deliveries");
    arguments.is_on("json")
        ? print_json(reply)
        : print_table(reply.at("deliveries"), {"time", "id", "type", "status", "duration_ms", "error"});
    return all_done;
}

int run_webhook_delete(Client& client, const Arguments& arguments) {
    return delete_each(client, arguments, "id", webhook_path);
}

}  // namespace

Command webhook_command() {
    using enum Option::Kind;
    const Options id{{"id", "ID", operand, "", "From the list"}};
    return {{"webhook", "webhooks"},
            "Manage webhooks",
            {},
            nullptr,
            {{{"create", "add"},
              "Create a webhook, and show its secret",
              {{"url", "URL", operand, "", "The receiver"}, webhook_events_option()},
              run_webhook_create},
             {{"list"}, "List the webhooks, with their backlogs", {}, run_webhook_list},
             {{"get"}, "Show a webhook", id, run_webhook_get},
             {{"edit"}, "Change a webhook, and keep what waits for it", id + webhook_settings(), run_webhook_edit},
             {{"retry"}, "Send what waits now, and end a pause", id, run_webhook_retry},
             {{"deliveries"}, "List the latest deliveries and failures", id, run_webhook_deliveries},
             {{"delete"},
              "Delete webhooks, and what waits for them",
              {{"id", "ID", operands, "", "From the list"}},
              run_webhook_delete}}};
}

}  // namespace shortlink::cli
