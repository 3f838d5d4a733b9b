// What a User-Agent header says, as far as a redirect needs to know. Any thread; never allocates.
#pragma once

#include <string_view>

#include "core/link/link.hpp"
#include "core/text/text.hpp"

namespace shortlink {

// Whether the agent is a crawler, a monitor, or a chat or mail program that fetches a link for a preview. Browsers
// inside apps are not, nor are curl, HTTP libraries, or a request without the header.
//
// This is the only rule for it. Such a visitor counts as a bot in the statistics, and does not use up a limited link.
bool is_preview(std::string_view user_agent);

// Whether a header, with its name in lower case, says that a browser fetches ahead what its user may never open.
inline bool announces_prefetch(std::string_view name, std::string_view value) {
    return (name == "sec-purpose" || name == "purpose" || name == "x-purpose" || name == "x-moz") &&
           (contains(value, "prefetch") || contains(value, "preview"));
}

// The narrowest kind that fits: `mobile` is a phone or tablet that is neither iOS nor Android, and `desktop` is
// all that is not mobile.
Device device_of(std::string_view user_agent);

}  // namespace shortlink
