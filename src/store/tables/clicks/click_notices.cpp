#include "store/tables/clicks/click_notices.hpp"

#include <algorithm>

#include "clicks/summary/click_set.hpp"
#include "core/webhook/messages.hpp"
#include "store/tables/webhooks/message_queue.hpp"
#include "store/tables/webhooks/webhook_table.hpp"

namespace shortlink {

void queue_click_messages(Connection& db, Position position, std::span<const std::string> parts) {
    const std::vector<Webhook> hooks = load_webhooks(db);
    if (std::ranges::none_of(hooks, [](const Webhook& hook) { return hook.topics.has(Topic::clicked); })) {
        return;
    }
    ClickSet clicks;
    for (const std::string& part : parts) {
        clicks.unpack(part);
    }
    std::vector<ClickedLink> counts;
    for (std::uint32_t link = 0; link < clicks.links().size(); ++link) {
        if (const LinkTotals& totals = clicks.totals(link); totals.clicks > 0) {
            counts.push_back(
                {clicks.links().text(link), totals.clicks, *totals.first_clicked_at, *totals.last_clicked_at});
        }
    }
    queue_messages(db, hooks, position, click_messages(current_precise_time(), counts));
}

}  // namespace shortlink
