// The cached form of a link: only what a redirect needs, packed for shared memory and Redis. Any thread.
#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "core/link/link.hpp"
#include "core/text/bytes.hpp"

namespace shortlink {

// Part of the zone's name and of every value in Redis. Raise it with any change by which an earlier record
// would be misread.
inline constexpr unsigned record_format = 1;

// The quota of the key that made a link. It never changes, so a node knows it as soon as it knows the link.
struct RedirectQuota {
    std::int64_t redirects = 0;  // Zero where there is none.
    std::uint8_t period = 0;     // A QuotaPeriod.
};

// Tells a link from an earlier one with the same code, such as one that a restore of the store has lost. It is zero,
// which fits every link, where the time of creation is not known. Spooled clicks hold it, so it must never change.
std::uint32_t link_stamp(PreciseTime created_at);

// One after the other. Statistics are stored under them, so they must never change.
inline constexpr std::size_t tag_digest_size = 8;
std::string tag_digests(const std::vector<std::string>& tags);

// Views into an encoded record, which must outlive them. Decoding never allocates.
struct Record {
    std::string_view code;  // Only where the link was found as the one spelling of its code.
    std::string_view url;
    std::string_view owner;
    std::int64_t key_id = 0;
    std::uint32_t stamp = 0;  // A link_stamp() and tag_digests(). A record of 1.0.0 has neither.
    std::string_view tags;
    RedirectQuota quota;
    LinkState state = LinkState::enabled;
    bool forward_query = false;
    bool merge_query = false;
    bool ignore_case = false;
    bool confirm = false;
    // It has no gate, rule, card or quota, nor anything else that could give one visitor another answer than the next.
    bool is_ordinary = false;
    bool used_up = false;
    bool click_limited = false;
    int redirect_status = 0;
    std::optional<Time> starts_at;
    std::optional<Time> expires_at;
    std::string_view expired_url;
    std::string_view campaign;
    std::string_view channel;
    bool has_password = false;  // The hash itself stays in the store.
    std::string_view viewers;   // A run of ByteReader::text().
    std::string_view rules;     // A run of read_rule().
    std::string_view card;      // For read_card().
};

struct CardView {
    std::string_view title;
    std::string_view description;
    std::string_view image;
};

struct RuleView {
    Device device;
    std::string_view language;
    std::string_view country;
    std::string_view destinations;  // A run of read_destination().
};

struct DestinationView {
    std::uint32_t weight;
    std::string_view url;
};

std::string encode_record(const Link& link, RedirectQuota quota = {}, bool with_code = false);

// Makes a record that does not name its code name it.
std::string record_with_code(std::string_view record, std::string_view code);

// False if the bytes are cut short or run on.
bool decode_record(std::string_view bytes, Record& record);

// Whether bytes from outside this process decode, and hold nothing that would break a response header.
bool is_sound_record(std::string_view bytes);

CardView read_card(std::string_view card);
RuleView read_rule(ByteReader& rules);
DestinationView read_destination(ByteReader& destinations);

}  // namespace shortlink
