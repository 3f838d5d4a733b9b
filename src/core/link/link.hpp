// A link, with everything that is stored about it. Plain data, so any thread.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "core/base/time.hpp"

namespace shortlink {

// A place in the change log. Later commits have higher positions; zero is before all.
using Position = std::uint64_t;

// A link's identity in caches and in the change log: `namespace/code`.
inline std::string link_key(std::string_view space, std::string_view code) {
    return std::string(space).append(1, '/').append(code);
}
inline std::string_view space_of(std::string_view key) { return key.substr(0, key.find('/')); }
inline std::string_view code_of(std::string_view key) { return key.substr(key.find('/') + 1); }

// The numbers are stored, in the database and in cached records.
// A link is `damaged` only while it is in memory, if its row could not be read whole.
enum class LinkState { enabled = 0, disabled = 1, deleted = 2, damaged = 3 };
enum class Device { any = 0, ios = 1, android = 2, mobile = 3, desktop = 4 };

struct Destination {
    std::uint32_t weight = 1;
    std::string url;

    bool operator==(const Destination&) const = default;
};

// Sends the visitors who meet all of its conditions elsewhere. An empty condition holds for everyone.
struct Rule {
    Device device = Device::any;
    std::string language;
    std::string country;
    std::vector<Destination> destinations;  // One, unless this is a split.
    bool split = false;

    bool operator==(const Rule&) const = default;
};

// What a crawler is shown in place of the redirect.
struct Card {
    std::string title;
    std::string description;
    std::string image;

    bool is_set() const { return !title.empty() || !description.empty() || !image.empty(); }
    bool operator==(const Card&) const = default;
};

// All that a link's owner chooses. Empty and zero mean "not set".
struct LinkOptions {
    std::string url;
    std::string title;
    std::vector<std::string> tags;
    std::string campaign;
    std::string channel;
    LinkState state = LinkState::enabled;
    int redirect_status = 0;
    bool forward_query = false;
    std::optional<Time> starts_at;
    std::optional<Time> expires_at;
    std::string expired_url;
    std::int64_t max_clicks = 0;
    std::string password_hash;
    std::vector<std::string> viewers;
    std::vector<Rule> rules;
    bool ignore_case = false;
    bool merge_query = false;
    std::string external_id;
    Card preview;
    bool confirm = false;

    bool operator==(const LinkOptions&) const = default;
};

struct Link : LinkOptions {
    std::string space;  // The namespace.
    std::string code;
    std::string owner;         // A user's name; empty for an anonymous link.
    std::int64_t key_id = 0;   // The API key that made it, whose quota its redirects use.
    std::string creator;       // Who made it, unless that was its first owner.
    bool taken_down = false;   // An admin has disabled it, so its owner cannot enable it.
    bool is_released = false;  // Of a deleted link: its owner may undelete it, and use its code again.
    PreciseTime created_at;
    Time updated_at;
    std::int64_t imported_clicks = 0;  // Made at another shortener.
    std::int64_t counted_clicks = 0;   // Made here. Filled in only by load_clicks(), as are the next two.
    std::optional<Time> first_clicked_at;
    std::optional<Time> last_clicked_at;
    std::int64_t spent_clicks = 0;  // Towards max_clicks.
    std::string damage;             // What is wrong with its row, for the state `damaged`.

    std::string key() const { return link_key(space, code); }
    std::int64_t clicks() const { return imported_clicks + counted_clicks; }
    bool is_used_up() const { return max_clicks > 0 && spent_clicks >= max_clicks; }

    // Redirects now, or will once it has started.
    bool is_live(Time now) const {
        return state == LinkState::enabled && !(expires_at && now >= *expires_at) && !is_used_up();
    }
};

}  // namespace shortlink
