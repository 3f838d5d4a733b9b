// Whether a link redirects at a given time. Any thread; never allocates.
#pragma once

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

}  // namespace shortlink
