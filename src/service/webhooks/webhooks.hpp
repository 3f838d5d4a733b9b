// Adding, changing and removing webhooks, and how they fare. For admins only, which the routes see to.
// Any thread but the event loop; throws StoreError.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "core/webhook/webhook.hpp"
#include "service/commit/committer.hpp"

namespace shortlink {

// What is left out stays as it is.
struct WebhookChoices {
    std::optional<std::string> url{};
    std::optional<Topics> topics{};
};

struct WebhookReport {
    Webhook hook;
    Backlog backlog{};
    std::vector<Delivery> deliveries{};  // The newest first.
};

class Webhooks {
public:
    Webhooks(Store& store, Committer& committer) : store_(store), committer_(committer) {}

    Result<WebhookReport> add(const std::string& actor, const std::string& url, Topics topics);
    // Also tries all that waits at once, whatever the pause or the back-off.
    Result<WebhookReport> restart(const std::string& actor, std::int64_t id, const WebhookChoices& choices = {});
    Refusal remove(const std::string& actor, std::int64_t id);

    Result<WebhookReport> get(std::int64_t id);
    std::vector<WebhookReport> list();

private:
    Store& store_;
    Committer& committer_;
};

}  // namespace shortlink
