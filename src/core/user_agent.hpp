// What a User-Agent header says, as far as a redirect needs to know. Any thread; never allocates.
#pragma once

#include <string_view>

#include "core/link.hpp"

namespace shortlink {

// A crawler, or a chat or mail program that fetches a link for a preview. Browsers inside apps are not, nor are
// curl, HTTP libraries, or a request without the header.
bool is_preview(std::string_view user_agent);

// The narrowest kind that fits: `mobile` is a phone or tablet that is neither iOS nor Android, and `desktop` is
// all that is not mobile.
Device device_of(std::string_view user_agent);

}  // namespace shortlink
