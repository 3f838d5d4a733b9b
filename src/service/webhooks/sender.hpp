// Signs messages and posts them to one receiver, several at once, over kept connections. One thread at a time.
#pragma once

#include <list>
#include <vector>

#include "core/webhook/webhook.hpp"
#include "origin/http/curl_handles.hpp"

namespace shortlink {

class Sender {
public:
    struct Sent {
        Message* message;
        Delivery delivery;
    };

    // The message must stay where it is until it has been returned or called off.
    void start(const Webhook& hook, Message& message);
    // Those that have ended. Waits for a tenth of a second at most.
    std::vector<Sent> collect();
    void call_off() { transfers_.clear(); }

    std::size_t under_way() const { return transfers_.size(); }
    // For a value of Message::link.
    bool is_sending_about(std::int64_t link) const;

private:
    struct Transfer {
        Transfer(CURLM* multi, const Webhook& hook, Message& sent, PreciseTime now);

        CurlPost post;
        Message& message;
        PreciseTime time;
        Instant started_at = current_instant();
        std::size_t reply_size = 0;
    };

    static Delivery outcome_of(const Transfer& transfer, CURLcode result);

    CurlMulti multi_ = new_curl_multi();
    std::list<Transfer> transfers_;
};

}  // namespace shortlink
