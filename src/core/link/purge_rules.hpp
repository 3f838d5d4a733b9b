// Which links shortlink_purge may delete. Any thread.
#pragma once

#include <algorithm>
#include <chrono>

#include "core/link/link.hpp"

namespace shortlink {

// For a link with an expiry: from when its age counts. So a mistyped date in the past can still be corrected.
inline Time lapsed_at(const Link& link) { return std::max(*link.expires_at, link.updated_at); }

// Whether its expiry ends it. A link with an expired_url goes on redirecting.
inline bool dies_at_expiry(const Link& link) {
    return link.state != LinkState::deleted && link.expires_at && link.expired_url.empty();
}

// A use of this key stands for visits to links that nobody noted one by one. No link counts as idle since before it.
inline constexpr std::string_view any_link_key = "/";

// Whether nothing has happened to it after `time`. A link whose end its owner has arranged never counts.
inline bool is_idle_since(const Link& link, Time last_clicked_at, Time time) {
    // An import's created_at may lie years back. The day of the import is its updated_at or its last click.
    const Time last_active =
        std::max({last_clicked_at, link.updated_at, whole_seconds(link.created_at), link.starts_at.value_or(Time())});
    return link.state != LinkState::deleted && last_active <= time && link.expired_url.empty() &&
           link.expires_at.value_or(Time()) <= time;
}

// How long clicks are given to get from the spools into the store, before a link counts as idle.
inline std::chrono::seconds click_allowance(std::chrono::seconds idle_age) {
    return std::clamp<std::chrono::seconds>(idle_age / 10, std::chrono::seconds(4), std::chrono::days(7));
}

}  // namespace shortlink
