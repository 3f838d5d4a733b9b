// What the statistics are told about one visit. Plain data, so any thread.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "core/base/time.hpp"
#include "core/settings/policy.hpp"

namespace shortlink {

// Header values are as they were sent: any bytes, of any length.
struct Click {
    PreciseTime time;
    std::string_view key;  // A link_key().
    std::string_view owner{};
    std::int64_t key_id = 0;
    std::string_view campaign{};
    std::string_view channel{};
    std::string_view destination{};  // Only for a link with rules.
    std::string_view country{};
    std::string_view address{};  // 4 or 16 bytes, or none for a Unix socket.
    std::string_view user_agent{};
    std::string_view referrer{};
    std::string_view language{};
    std::string_view accept{};
    bool preview = false;  // The visitor got the preview page, and no redirect.
    bool logged = false;   // It also gets a row in the click log.
    AddressMode address_mode = AddressMode::masked;
    std::uint32_t stamp = 0;  // These two are as in core/link/record.hpp.
    std::string_view tags{};
    bool hides_destination = false;  // Only the store may read it, so it is spooled under the seal.
};

// What is read from a click's User-Agent. A bot has no browser, system or device.
struct Agent {
    bool is_bot = false;
    std::string browser{};
    std::string system{};
    std::string device{};
};

}  // namespace shortlink
