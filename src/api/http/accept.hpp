// What a client asks for in its Accept header. Any thread.
#pragma once

#include <string_view>

namespace shortlink {

// Whether it names any type of JSON.
bool accepts_json(std::string_view accept);

// Whether it names text/plain, and does so before application/json. Libraries such as axios list both.
bool prefers_plain_text(std::string_view accept);

}  // namespace shortlink
