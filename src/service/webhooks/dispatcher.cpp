#include "service/webhooks/dispatcher.hpp"

#include <algorithm>
#include <thread>
#include <utility>

#include "core/base/crypto.hpp"
#include "core/text/text.hpp"
#include "store/tables/webhooks/message_queue.hpp"
#include "store/tables/webhooks/webhook_table.hpp"

namespace shortlink {
namespace {

constexpr std::chrono::milliseconds dispatch_tick{200};
// The change log says nothing of clicks, or of a back-off that ends.
constexpr std::chrono::seconds hook_look_pause{1};
constexpr std::chrono::seconds hook_lease_length{10};
constexpr std::chrono::seconds hook_lease_renewal{3};
// A courier stops this long before its lease ends.
constexpr std::chrono::seconds hook_lease_margin{1};
constexpr std::chrono::milliseconds hand_over_patience{500};
constexpr std::chrono::seconds backlog_watch_pause{5};
constexpr std::chrono::days message_lifetime{30};

}  // namespace

Dispatcher::Dispatcher(Store& store, Zone& zone, Threads& threads)
    : store_(store),
      zone_(zone),
      threads_(threads),
      // The courier of a deleted webhook may still be on its way back.
      lane_(threads, "sl-courier", {2 * most_webhooks, 2 * most_webhooks, true}),
      holder_(static_cast<std::int64_t>(random_number() >> 2U) + 1) {}

void Dispatcher::start() {
    threads_.start("sl-webhooks", [this] { run(); });
}

void Dispatcher::run() {
    while (threads_.sleep_for(dispatch_tick)) {
        try {
            tick();
        } catch (const StoreError& error) {
            complain_(Severity::warning, concat("cannot look after the webhooks: ", error.what()));
            threads_.sleep_for(hook_look_pause);
        }
    }
    hand_over();
}

void Dispatcher::tick() {
    const Freshness& freshness = zone_.freshness();
    const bool leads = freshness.lead().is_mine();
    if (!leads) {
        zone_.counters().set(Gauge::webhook_delay, 0);
    }
    if ((!leads && held_.empty()) || freshness.cursor() == 0 || freshness.store_is_down()) {
        return;
    }
    const Position head = freshness.head();
    const bool looks = freshness.access_version() != looked_for_ || (!hooks_.empty() && current_instant() >= look_at_);
    if (looks) {
        look_at_hooks();
    }
    if (std::exchange(sent_out_for_, head) != head || looks) {
        for (const Webhook& hook : hooks_) {
            if (held_.contains(hook.id) && hook.is_due(current_precise_time())) {
                send_out(held_.at(hook.id));
            }
        }
    }
    if (leads && current_instant() >= watch_at_) {
        watch_backlogs();
    }
}

void Dispatcher::look_at_hooks() {
    const Position version = zone_.freshness().access_version();
    hooks_ = store_.run(Purpose::access, load_webhooks);
    looked_for_ = version;
    look_at_ = current_instant() + hook_look_pause;
    const auto is_free = [now = current_precise_time()](const Webhook& hook) {
        return hook.held_until < now || hook.held_until > now + 2 * hook_lease_length;
    };
    if ((!held_.empty() && current_instant() >= renew_at_) || std::ranges::any_of(hooks_, is_free)) {
        renew_leases();
    }
    std::erase_if(held_, [&](const auto& item) {
        const auto hook = std::ranges::find(hooks_, item.first, &Webhook::id);
        const bool is_lost = hook == hooks_.end() || hook->holder != holder_;
        if (is_lost) {
            item.second->until = Instant();
        }
        return is_lost;
    });
}

void Dispatcher::renew_leases() {
    const Instant asked_at = current_instant();
    const PreciseTime now = current_precise_time();
    store_.run(Purpose::spend, hold_webhooks, holder_, now, now + hook_lease_length);
    hooks_ = store_.run(Purpose::access, load_webhooks);
    renew_at_ = asked_at + hook_lease_renewal;
    for (const Webhook& hook : hooks_) {
        if (hook.holder == holder_) {
            if (!held_.contains(hook.id)) {
                held_.emplace(hook.id, std::make_shared<Held>(store_, zone_.counters(), hook.id));
            }
            held_.at(hook.id)->until = asked_at + hook_lease_length - hook_lease_margin;
        }
    }
}

void Dispatcher::send_out(const std::shared_ptr<Held>& held) {
    if (held->is_out.exchange(true)) {
        return;
    }
    const bool is_taken = lane_.submit([this, held] {
        try {
            held->courier.deliver([&] { return !threads_.stopping() && current_instant() < held->until.load(); });
        } catch (const std::exception& error) {
            complain_(Severity::warning, concat("cannot deliver a webhook: ", error.what()));
            threads_.sleep_for(hook_look_pause);
        }
        held->is_out = false;
    });
    if (!is_taken) {
        held->is_out = false;
    }
}

void Dispatcher::watch_backlogs() {
    watch_at_ = current_instant() + backlog_watch_pause;
    const PreciseTime now = current_precise_time();
    PreciseTime oldest_of_all = now;
    for (const Webhook& hook : hooks_) {
        const PreciseTime oldest = store_.run(Purpose::access, oldest_message, hook.id).value_or(now);
        oldest_of_all = std::min(oldest, oldest_of_all);
        if (now - oldest > message_lifetime) {
            zone_.counters().add(Counter::webhook_expiries,
                                 store_.run(Purpose::general, drop_messages, hook.id, now - message_lifetime));
            complain_(Severity::error, concat("messages for the webhook ", hook.id, " have waited for ",
                                              message_lifetime.count(), " days, and are dropped"));
            watch_at_ = Instant();
        }
    }
    const auto delay = std::chrono::floor<std::chrono::seconds>(now - oldest_of_all);
    zone_.counters().set(Gauge::webhook_delay, static_cast<std::uint64_t>(delay.count()));
}

// The couriers first record what they have delivered, or the next holder would send it again.
void Dispatcher::hand_over() {
    const Instant deadline = current_instant() + hand_over_patience;
    while (current_instant() < deadline &&
           std::ranges::any_of(held_, [](const auto& item) { return item.second->is_out.load(); })) {
        std::this_thread::sleep_for(std::chrono::milliseconds(5));
    }
    try {
        if (!held_.empty()) {
            store_.run(Purpose::spend, release_webhooks, holder_);
        }
    } catch (const StoreError&) {
        // The leases end by themselves.
    }
}

}  // namespace shortlink
