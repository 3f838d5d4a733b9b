#include "service/webhooks/sender.hpp"

#include <algorithm>
#include <stdexcept>

#include "core/text/clean_text.hpp"
#include "core/text/text.hpp"
#include "core/webhook/signature.hpp"

namespace shortlink {
namespace {

constexpr long delivery_timeout_seconds = 15;
constexpr std::size_t largest_receiver_reply = 65536;
constexpr int collect_wait_ms = 100;

// Nothing of a reply is kept, so the API cannot be used to read from the servers that a node reaches.
std::size_t skip_reply_bytes(char* /*bytes*/, std::size_t size, std::size_t count, void* so_far) {
    std::size_t& total = *static_cast<std::size_t*>(so_far);
    total += size * count;
    return total > largest_receiver_reply ? 0 : size * count;
}

}  // namespace

Sender::Transfer::Transfer(CURLM* multi, const Webhook& hook, Message& sent, PreciseTime now)
    : post(multi, {"Content-Type: application/json", "webhook-id: " + sent.id,
                   concat("webhook-timestamp: ", to_unix(whole_seconds(now))),
                   "webhook-signature: " + webhook_signature(hook.key, sent.id, whole_seconds(now), sent.body)}),
      message(sent),
      time(now) {
    curl_easy_setopt(post.get(), CURLOPT_TIMEOUT, delivery_timeout_seconds);
    curl_easy_setopt(post.get(), CURLOPT_HEADERFUNCTION, skip_reply_bytes);
    curl_easy_setopt(post.get(), CURLOPT_HEADERDATA, &reply_size);
    curl_easy_setopt(post.get(), CURLOPT_WRITEFUNCTION, skip_reply_bytes);
    curl_easy_setopt(post.get(), CURLOPT_WRITEDATA, &reply_size);
    post.start(hook.url, sent.body);
}

void Sender::start(const Webhook& hook, Message& message) {
    transfers_.emplace_back(multi_.get(), hook, message, current_precise_time());
}

bool Sender::is_sending_about(std::int64_t link) const {
    return link != 0 &&
           std::ranges::any_of(transfers_, [&](const Transfer& transfer) { return transfer.message.link == link; });
}

std::vector<Sender::Sent> Sender::collect() {
    int count = 0;
    if (const CURLMcode status = curl_multi_perform(multi_.get(), &count); status != CURLM_OK) {
        throw std::runtime_error(curl_multi_strerror(status));
    }
    std::vector<Sent> ended;
    while (const CURLMsg* done = curl_multi_info_read(multi_.get(), &count)) {
        const auto transfer =
            std::ranges::find(transfers_, done->easy_handle, [](const Transfer& each) { return each.post.get(); });
        ended.push_back({&transfer->message, outcome_of(*transfer, done->data.result)});
        transfers_.erase(transfer);
    }
    if (ended.empty()) {
        curl_multi_poll(multi_.get(), nullptr, 0, collect_wait_ms, nullptr);
    }
    return ended;
}

// The status decides, even if the rest of the reply is too long or too slow.
Delivery Sender::outcome_of(const Transfer& transfer, CURLcode result) {
    long status = 0;
    curl_off_t retry_after = 0;
    curl_easy_getinfo(transfer.post.get(), CURLINFO_RESPONSE_CODE, &status);
    curl_easy_getinfo(transfer.post.get(), CURLINFO_RETRY_AFTER, &retry_after);
    const bool is_answered = status >= 200;
    return {.message_id = transfer.message.id,
            .topic = transfer.message.topic,
            .time = transfer.time,
            .duration = current_instant() - transfer.started_at,
            .status = is_answered ? static_cast<int>(status) : 0,
            .fault = is_answered ? "" : clean_text(transfer.post.describe(result)),
            .retry_after = std::chrono::seconds(retry_after)};
}

}  // namespace shortlink
