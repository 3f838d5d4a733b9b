// The bodies that webhooks get. docs/webhooks.md shows them. Any thread.
#pragma once

#include <functional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "core/base/json.hpp"
#include "core/link/link.hpp"
#include "core/webhook/webhook.hpp"

namespace shortlink {

Json topics_to_json(Topics topics);

// For Message::link. It is stored, so it must never change.
std::int64_t link_digest(std::string_view key);

// `changes` are those of an Event. `base_url` is empty where it is not known.
Message link_message(Topic topic, PreciseTime time, const Link& link, std::string_view base_url,
                     const std::string& actor, std::string_view changes = {});
// Says nothing of the link but its code.
Message erasure_message(PreciseTime time, const Link& link, const std::string& actor);

struct ClickedLink {
    std::string_view key;
    std::int64_t clicks = 0;
    Time first{};
    Time last{};
};

// Each is of one namespace, and small enough for any receiver.
std::vector<Message> click_messages(PreciseTime time, std::span<const ClickedLink> counts);
// The body of one of those without the counts of some link keys. Empty if none is left.
std::string without_counts(std::string_view body, const std::function<bool(const std::string&)>& is_left_out);

}  // namespace shortlink
