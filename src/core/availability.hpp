// Whether a link redirects at a given time, and for how long that may be remembered. Any thread; never allocates.
#pragma once

#include <algorithm>

#include "core/record.hpp"

namespace shortlink {

enum class Availability { live, not_started, expired, used_up, withdrawn };

inline Availability availability_of(const Record& record, Time now) {
    if (record.state != LinkState::enabled) {
        return Availability::withdrawn;
    }
    if (record.expires_at && now >= *record.expires_at) {
        return Availability::expired;
    }
    if (record.starts_at && now < *record.starts_at) {
        return Availability::not_started;
    }
    return record.used_up ? Availability::used_up : Availability::live;
}

inline constexpr std::chrono::seconds longest_browser_cache = std::chrono::hours(1);

// For a live link's permanent redirect. Zero where each visit has to be decided anew.
inline std::chrono::seconds browser_cache_time(const Record& record, Time now) {
    if (record.click_limited || record.has_password || !record.viewers.empty() || !record.rules.empty()) {
        return {};
    }
    // Part of the current second has passed.
    return record.expires_at ? std::clamp(*record.expires_at - now - std::chrono::seconds(1), {}, longest_browser_cache)
                             : longest_browser_cache;
}

}  // namespace shortlink
