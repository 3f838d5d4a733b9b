// About a second's worth of sending to one webhook, and what follows from the answers. One thread at a time.
//
// A failure ends the round, and the whole webhook backs off, so messages keep their order through an outage. But one
// that the receiver keeps refusing while it takes others is set aside, and from then on backs off alone.
#pragma once

#include <functional>
#include <string>
#include <vector>

#include "service/webhooks/sender.hpp"

namespace shortlink {

class Round {
public:
    explicit Round(std::vector<Message> messages) : messages_(std::move(messages)) {}

    // In order, `width` at a time, and never two about the same link.
    void send(Sender& sender, const Webhook& hook, std::size_t width, const std::function<bool()>& may_go_on);

    // Moves the hook's pause and back-off on.
    void apply_to(Webhook& hook) const;

    const std::vector<Delivery>& deliveries() const { return deliveries_; }
    const std::vector<std::string>& delivered_ids() const { return delivered_ids_; }
    // With their new counts and times.
    const std::vector<Message*>& refused() const { return refused_; }
    // The one that makes the hook back off, if any does.
    const std::optional<Delivery>& failure() const { return failure_; }
    std::size_t unsent() const { return messages_.size() - next_; }

private:
    void take(Sender::Sent sent);
    void take_refusal(Message& message, const Delivery& delivery);

    std::vector<Message> messages_;
    std::size_t next_ = 0;
    bool has_ended_ = false;
    std::vector<Delivery> deliveries_;
    std::vector<std::string> delivered_ids_;
    std::vector<Message*> refused_;
    std::vector<Message*> suspects_;  // Refused so often that the messages behind them are tried.
    std::optional<Delivery> failure_;
};

}  // namespace shortlink
