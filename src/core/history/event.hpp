// One thing that somebody changed: a link, a user, a key, a team or a block. Any thread.
#pragma once

#include <compare>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "core/base/json.hpp"
#include "core/link/link.hpp"

namespace shortlink {

// Later events have higher ids.
struct EventId {
    Position position = 0;     // Of its commit in the change log.
    std::uint64_t number = 0;  // Its place in that commit.

    auto operator<=>(const EventId&) const = default;
};

// The types are stored. Those of other things than links are named in the same way, where they are recorded.
inline constexpr std::string_view link_created_type = "link.created";
inline constexpr std::string_view link_updated_type = "link.updated";
inline constexpr std::string_view link_deleted_type = "link.deleted";
inline constexpr std::string_view link_undeleted_type = "link.undeleted";
// Its key has no code.
inline constexpr std::string_view link_erased_type = "link.erased";

struct Event {
    std::string type;
    std::string actor{};    // A user's name. Empty for a purge, and for an anonymous caller.
    std::string subject{};  // What changed: a link's key at that time, a user's or team's name, a key's or block's id.
    std::string changes{};  // From changes_between(). It must hold no secret.

    // Transaction::record() sets these.
    EventId id{};
    Time time{};

    bool is_about_link() const { return type.starts_with("link."); }
};

// The last event of a page. Links may have been created in the same microsecond, so their codes break the tie.
struct EventCursor {
    EventId id;
    std::string code;

    auto operator<=>(const EventCursor&) const = default;
};

struct EventPage {
    std::vector<Event> events;
    std::optional<EventCursor> next;
};

// `{"name":{"from":…,"to":…}}` for the members in which two JSON objects differ, or empty text if there is none.
// Null stands for an object without members, and for a member that is missing.
std::string changes_between(const Json& before, const Json& after);

// As the API and webhooks show it.
Json event_to_json(const Event& event);

}  // namespace shortlink
