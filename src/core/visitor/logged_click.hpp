// A row of the click log. Plain data, so any thread.
#pragma once

#include <cstdint>
#include <string>

#include "core/base/time.hpp"

namespace shortlink {

// Orders a link's clicks, and marks where a page of them ends.
struct ClickCursor {
    PreciseTime time;
    std::int64_t id = 0;
};

// The texts are UTF-8 without control characters, and empty for a header that was not sent.
struct LoggedClick : ClickCursor {
    std::string key;  // A link_key().
    std::string ip;
    std::string referrer;
    std::string user_agent;
    std::string language;
    std::string accept;
};

}  // namespace shortlink
