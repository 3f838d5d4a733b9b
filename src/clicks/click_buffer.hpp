// Collects about a second of one worker's clicks, already in the form that a spool file holds. One thread at a time.
//
// The bytes are a run of entries, each a ClickEntry and its fields, in the encoding of core/bytes.hpp. What repeats
// from click to click is written once, and is then referred to by its number among the entries of its kind.
#pragma once

#include <array>
#include <cstdint>
#include <memory>
#include <string_view>

#include "core/policy.hpp"
#include "core/time.hpp"

namespace shortlink {

// The numbers are stored in spool files.
enum class ClickEntry : std::uint8_t {
    time = 0,     // Unix seconds, for the entries that follow.
    agent = 1,    // A User-Agent.
    context = 2,  // Key id, preview, owner, campaign, channel, country, Accept-Language, referrer's host, destination.
    click = 3,    // Link key, agent's number, context's number, visitor's hash.
    logged_click = 4,  // The same, and then microseconds, address, Referer, Accept-Language, Accept.
    use = 5,           // The key id of a redirect that counts only towards a quota.
};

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
    bool preview = false;  // Already known to be one.
    bool logged = false;
    AddressMode address_mode = AddressMode::masked;
};

class ClickBuffer {
public:
    static constexpr std::size_t capacity = std::size_t{2} << 20U;

    ClickBuffer();

    // Neither allocates. Both need has_room().
    void add(const Click& click);
    void add_use(std::int64_t key_id, Time time);

    bool has_room() const { return size_ + longest_click <= capacity; }
    bool empty() const { return size_ == 0; }
    std::string_view bytes() const { return {bytes_.get(), size_}; }
    std::uint64_t clicks() const { return clicks_; }
    void clear();

private:
    static constexpr std::size_t longest_click = 16384;

    // The latest values of one kind, by hash. One that has been pushed out is written again.
    struct Recent {
        std::array<std::uint64_t, 8192> slots{};
        std::uint64_t count = 0;

        // The value's number, which is the old `count` if it is new.
        std::uint64_t number_of(std::uint64_t hash);
    };
    class Pen;

    void note_time(Pen& pen, Time time);
    std::uint64_t note_agent(Pen& pen, std::string_view user_agent);
    std::uint64_t note_context(Pen& pen, const Click& click);

    std::unique_ptr<char[]> bytes_;
    std::size_t size_ = 0;
    std::uint64_t clicks_ = 0;
    std::uint64_t seed_;
    Time time_{};
    Recent agents_;
    Recent contexts_;
};

}  // namespace shortlink
