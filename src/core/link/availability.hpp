// Whether a link redirects at a given time, and for how long that may be remembered. Any thread; never allocates.
#pragma once

#include <algorithm>
#include <array>
#include <string_view>

#include "core/link/record.hpp"

namespace shortlink {

// As the API and $shortlink_state name it.
enum class Availability { live, scheduled, expired, used_up, disabled, blocked, over_quota, deleted };
inline constexpr std::array<std::string_view, 8> availability_names{"live",     "scheduled", "expired",    "used_up",
                                                                    "disabled", "blocked",   "over_quota", "deleted"};

constexpr std::string_view name_of(Availability availability) {
    return availability_names[static_cast<std::size_t>(availability)];
}

// What holds a link back from outside. It counts only for a link that would otherwise be live.
struct Restraints {
    bool is_blocked = false;     // Its owner, or its destination's domain.
    bool is_over_quota = false;  // The key that made it.
};

inline Availability availability_of(const Record& record, Time now, Restraints restraints = {}) {
    if (record.state != LinkState::enabled) {
        return record.state == LinkState::deleted ? Availability::deleted : Availability::disabled;
    }
    if (record.expires_at && now >= *record.expires_at) {
        return Availability::expired;
    }
    if (record.starts_at && now < *record.starts_at) {
        return Availability::scheduled;
    }
    if (record.used_up) {
        return Availability::used_up;
    }
    if (restraints.is_blocked) {
        return Availability::blocked;
    }
    return restraints.is_over_quota ? Availability::over_quota : Availability::live;
}

inline bool depends_on_visitor(const Record& record) {
    return record.has_password || !record.viewers.empty() || !record.rules.empty() || record.confirm ||
           !record.card.empty();
}

// Whether a live link gives everyone the same answer until it is edited, so that a CDN may keep that.
inline bool has_fixed_answer(const Record& record) {
    return !depends_on_visitor(record) && !record.click_limited && record.quota.redirects == 0 && !record.expires_at;
}

inline constexpr std::chrono::seconds longest_browser_cache = std::chrono::hours(1);

// For a live link's permanent redirect. Zero where each visit has to be decided anew.
inline std::chrono::seconds browser_cache_time(const Record& record, Time now) {
    if (record.click_limited || depends_on_visitor(record)) {
        return {};
    }
    // Part of the current second has passed.
    return record.expires_at ? std::clamp(*record.expires_at - now - std::chrono::seconds(1), {}, longest_browser_cache)
                             : longest_browser_cache;
}

}  // namespace shortlink
