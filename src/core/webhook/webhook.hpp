// A webhook, the messages that wait for it, and what became of them. Plain data, so any thread.
#pragma once

#include <chrono>
#include <cstdint>
#include <optional>
#include <string>

#include "core/base/time.hpp"
#include "core/text/enum_names.hpp"

namespace shortlink {

inline constexpr std::size_t most_webhooks = 32;
// Of those that succeeded, and as many of those that failed.
inline constexpr std::int64_t kept_deliveries = 25;

// A retry that is due much later than this was planned while the store's clock was wrong, and is due now.
inline constexpr std::chrono::seconds longest_retry_wait = std::chrono::hours(1);

// The numbers are stored.
enum class Topic { created = 0, updated = 1, deleted = 2, undeleted = 3, clicked = 4 };
inline constexpr EnumNames<Topic, 5> topic_names{
    {"link.created", "link.updated", "link.deleted", "link.undeleted", "link.clicked"}};

struct Topics {
    std::uint64_t bits = 0;

    bool has(Topic topic) const { return (bits & bit_of(topic)) != 0; }
    void add(Topic topic) { bits |= bit_of(topic); }
    static std::uint64_t bit_of(Topic topic) { return std::uint64_t{1} << static_cast<unsigned>(topic); }
};

inline constexpr Topics all_topics{(std::uint64_t{1} << topic_names.names.size()) - 1};

struct Webhook {
    std::int64_t id = 0;
    std::string url{};
    std::string key{};  // The bytes that sign its messages.
    Topics topics{};
    Time created_at{};

    bool is_paused = false;  // Since its receiver answered 410.
    std::int64_t failures_in_a_row = 0;
    PreciseTime retry_at{};
    std::int64_t delivered = 0;
    std::int64_t failed = 0;

    // The lease of the worker that delivers.
    std::int64_t holder = 0;
    PreciseTime held_until{};

    bool is_due(PreciseTime now) const {
        return !is_paused && (retry_at <= now || retry_at > now + 2 * longest_retry_wait);
    }
};

struct Message {
    Topic topic = Topic::created;
    std::int64_t link = 0;  // A digest of its link's key, or zero.
    std::string body{};

    // These belong to a webhook's queue.
    std::string id{};
    std::int64_t refusals = 0;
    PreciseTime set_aside_until{};  // Zero while it keeps its place.
};

// One attempt to send a message.
struct Delivery {
    std::string message_id{};
    Topic topic = Topic::created;
    PreciseTime time{};
    std::chrono::milliseconds duration{};
    int status = 0;  // Zero where none came, and then `fault` says why.
    std::string fault{};
    std::chrono::seconds retry_after{};  // Not stored.

    bool is_success() const { return status >= 200 && status < 300; }
};

struct Backlog {
    std::int64_t messages = 0;
    std::optional<PreciseTime> oldest{};
};

}  // namespace shortlink
