// The cached form of a link: only what a redirect needs, packed for shared memory and Redis. Any thread.
#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "core/bytes.hpp"
#include "core/link.hpp"

namespace shortlink {

// Part of the zone's name and of every value in Redis. Raise it with any change to the encoding.
inline constexpr unsigned record_format = 1;

// Views into an encoded record, which must outlive them. Decoding never allocates.
struct Record {
    std::string_view url;
    std::string_view owner;
    std::int64_t key_id = 0;
    LinkState state = LinkState::enabled;
    bool forward_query = false;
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

std::string encode_record(const Link& link);

// False if the bytes are cut short or run on.
bool decode_record(std::string_view bytes, Record& record);

// Whether bytes from outside this process decode, and hold nothing that would break a response header.
bool is_sound_record(std::string_view bytes);

RuleView read_rule(ByteReader& rules);
DestinationView read_destination(ByteReader& destinations);

}  // namespace shortlink
