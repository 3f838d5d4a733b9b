#include "service/webhooks/round.hpp"

#include <algorithm>
#include <array>
#include <utility>

#include "core/base/crypto.hpp"

namespace shortlink {
namespace {

constexpr std::chrono::seconds round_length{1};
constexpr std::chrono::seconds longest_hook_pause = std::chrono::minutes(1);
constexpr std::int64_t refusals_before_suspicion = 5;
constexpr std::size_t most_suspects = 16;
constexpr int status_gone = 410;

// One second, doubled with each further failure, less up to a quarter by chance.
std::chrono::milliseconds back_off(std::int64_t failures, std::chrono::seconds longest) {
    const std::chrono::milliseconds pause =
        std::min(std::chrono::seconds(std::int64_t{1} << std::clamp<std::int64_t>(failures - 1, 0, 20)), longest);
    return pause - pause * static_cast<std::int64_t>(random_number() % 250) / 1000;
}

// The others say that the receiver is away, overloaded or set up wrongly.
bool may_be_about_the_message(int status) {
    constexpr std::array statuses{400, 403, 404, 409, 413, 422, 500};
    return std::ranges::find(statuses, status) != statuses.end();
}

void set_message_aside(Message& message) {
    message.set_aside_until = current_precise_time() + back_off(message.refusals, longest_retry_wait);
}

}  // namespace

void Round::send(Sender& sender, const Webhook& hook, std::size_t width, const std::function<bool()>& may_go_on) {
    const Instant deadline = current_instant() + round_length;
    while (may_go_on()) {
        while (!has_ended_ && unsent() > 0 && sender.under_way() < width &&
               !sender.is_sending_about(messages_[next_].link)) {
            sender.start(hook, messages_[next_++]);
        }
        if (sender.under_way() == 0) {
            return;
        }
        for (Sender::Sent& sent : sender.collect()) {
            take(std::move(sent));
        }
        has_ended_ = has_ended_ || (current_instant() >= deadline && suspects_.empty());
    }
    sender.call_off();
}

void Round::take(Sender::Sent sent) {
    const Delivery& delivery = deliveries_.emplace_back(std::move(sent.delivery));
    if (delivery.is_success()) {
        delivered_ids_.push_back(delivery.message_id);
        for (Message* suspect : std::exchange(suspects_, {})) {
            // It may only have met the end of a long outage, so its first wait is short.
            suspect->refusals = std::min(suspect->refusals, refusals_before_suspicion);
            set_message_aside(*suspect);
        }
        if (!has_ended_) {
            failure_.reset();
        }
    } else if (may_be_about_the_message(delivery.status)) {
        take_refusal(*sent.message, delivery);
    } else {
        failure_ = delivery;
        has_ended_ = true;
    }
}

void Round::take_refusal(Message& message, const Delivery& delivery) {
    ++message.refusals;
    refused_.push_back(&message);
    if (message.set_aside_until != PreciseTime()) {
        return set_message_aside(message);
    }
    failure_ = delivery;
    if ((message.refusals >= refusals_before_suspicion || !suspects_.empty()) && suspects_.size() < most_suspects) {
        suspects_.push_back(&message);
    } else {
        has_ended_ = true;
    }
}

void Round::apply_to(Webhook& hook) const {
    if (!delivered_ids_.empty()) {
        hook.failures_in_a_row = 0;
    }
    if (failure_) {
        const std::chrono::seconds asked = std::clamp(failure_->retry_after, {}, longest_retry_wait);
        hook.is_paused = failure_->status == status_gone;
        hook.retry_at = current_precise_time() + std::max<std::chrono::milliseconds>(
                                                     back_off(++hook.failures_in_a_row, longest_hook_pause), asked);
    }
}

}  // namespace shortlink
