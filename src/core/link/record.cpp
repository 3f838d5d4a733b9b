#include "core/link/record.hpp"

#include "core/base/crypto.hpp"
#include "core/settings/policy.hpp"
#include "core/text/text.hpp"

namespace shortlink {
namespace {

// The low two bits hold the LinkState. Most links have no extras, and end after their key id.
enum RecordFlag : std::uint64_t {
    state_bits = 3,
    has_extras = 1U << 2U,
    forwards_query = 1U << 3U,
    is_used_up = 1U << 4U,
    is_click_limited = 1U << 5U,
    needs_password = 1U << 6U,
    names_code = 1U << 7U,
    has_stamp = 1U << 8U,
    has_quota = 1U << 9U,
    ignores_case = 1U << 10U,
    merges_query = 1U << 11U,
    has_tags = 1U << 12U,
    needs_confirmation = 1U << 13U,
    has_card = 1U << 14U,
};

// A new flag counts as extraordinary until it is named here.
constexpr std::uint64_t ordinary_flags =
    has_extras | forwards_query | merges_query | ignores_case | has_stamp | has_tags;

std::uint64_t pack_time(std::optional<Time> time) { return time ? static_cast<std::uint64_t>(to_unix(*time)) + 1 : 0; }

std::optional<Time> unpack_time(std::uint64_t packed) {
    return packed == 0 ? std::nullopt : std::optional(from_unix(static_cast<std::int64_t>(packed - 1)));
}

std::string encode_rules(const std::vector<Rule>& rules) {
    ByteWriter out;
    for (const Rule& rule : rules) {
        ByteWriter destinations;
        for (const Destination& destination : rule.destinations) {
            destinations.number(destination.weight).text(destination.url);
        }
        out.number(static_cast<std::uint64_t>(rule.device))
            .text(rule.language)
            .text(rule.country)
            .text(destinations.bytes());
    }
    return out.take();
}

std::string encode_extras(const Link& link) {
    ByteWriter viewers;
    for (const std::string& viewer : link.viewers) {
        viewers.text(viewer);
    }
    ByteWriter out;
    out.number(static_cast<std::uint64_t>(link.redirect_status))
        .number(pack_time(link.starts_at))
        .number(pack_time(link.expires_at));
    out.text(link.expired_url).text(link.campaign).text(link.channel);
    out.text(viewers.bytes()).text(encode_rules(link.rules));
    return out.take();
}

[[gnu::noinline]] void decode_extras(ByteReader& in, Record& record) {
    record.redirect_status = static_cast<int>(in.number());
    record.starts_at = unpack_time(in.number());
    record.expires_at = unpack_time(in.number());
    record.expired_url = in.text();
    record.campaign = in.text();
    record.channel = in.text();
    record.viewers = in.text();
    record.rules = in.text();
}

bool are_sound_rules(std::string_view bytes) {
    for (ByteReader rules(bytes); !rules.at_end();) {
        ByteReader destinations(read_rule(rules).destinations);
        std::uint64_t weight = 0;
        while (!destinations.at_end()) {
            const DestinationView destination = read_destination(destinations);
            if (destination.url.empty() || has_control(destination.url)) {
                return false;
            }
            weight += destination.weight;
        }
        if (weight == 0) {
            return false;
        }
    }
    return true;
}

}  // namespace

std::uint32_t link_stamp(PreciseTime created_at) {
    constexpr std::uint64_t prime_below_three_bytes = 2'097'143;
    const auto microseconds = static_cast<std::uint64_t>(created_at.time_since_epoch().count());
    return microseconds == 0 ? 0 : static_cast<std::uint32_t>(microseconds % prime_below_three_bytes + 1);
}

std::string tag_digests(const std::vector<std::string>& tags) {
    std::string digests;
    for (const std::string& tag : tags) {
        digests += digest({"tag", tag}).substr(0, tag_digest_size);
    }
    return digests;
}

std::string encode_record(const Link& link, RedirectQuota quota, bool with_code) {
    const std::string extras = encode_extras(link);
    const bool any_extra = extras.find_first_not_of('\0') != std::string::npos;
    const std::uint32_t stamp = link_stamp(link.created_at);
    const auto flag = [](bool on, RecordFlag bit) { return on ? std::uint64_t{bit} : 0; };
    ByteWriter out;
    out.number(static_cast<std::uint64_t>(link.state) | flag(any_extra, has_extras) |
               flag(quota.redirects > 0, has_quota) | flag(link.forward_query, forwards_query) |
               flag(link.is_used_up(), is_used_up) | flag(link.max_clicks > 0, is_click_limited) |
               flag(!link.password_hash.empty(), needs_password) | flag(with_code, names_code) |
               flag(stamp != 0, has_stamp) | flag(!link.tags.empty(), has_tags) | flag(link.ignore_case, ignores_case) |
               flag(link.merge_query, merges_query) | flag(link.confirm, needs_confirmation) |
               flag(link.preview.is_set(), has_card));
    if (with_code) {
        out.text(link.code);
    }
    out.text(link.url).text(link.owner).number(static_cast<std::uint64_t>(link.key_id));
    if (any_extra) {
        out.raw(extras);
    }
    if (quota.redirects > 0) {
        out.number(static_cast<std::uint64_t>(quota.redirects)).number(quota.period);
    }
    if (stamp != 0) {
        out.number(stamp);
    }
    if (!link.tags.empty()) {
        out.text(tag_digests(link.tags));
    }
    if (const Card& card = link.preview; card.is_set()) {
        out.text(ByteWriter().text(card.title).text(card.description).text(card.image).bytes());
    }
    return out.take();
}

std::string record_with_code(std::string_view record, std::string_view code) {
    ByteReader in(record);
    const std::uint64_t flags = in.number();
    return ByteWriter().number(flags | names_code).text(code).raw(in.rest()).take();
}

[[gnu::hot, gnu::flatten]] bool decode_record(std::string_view bytes, Record& record) {
    ByteReader in(bytes);
    const std::uint64_t flags = in.number();
    record.state = static_cast<LinkState>(flags & state_bits);
    record.forward_query = (flags & forwards_query) != 0;
    record.merge_query = (flags & merges_query) != 0;
    record.ignore_case = (flags & ignores_case) != 0;
    record.confirm = (flags & needs_confirmation) != 0;
    record.used_up = (flags & is_used_up) != 0;
    record.click_limited = (flags & is_click_limited) != 0;
    record.has_password = (flags & needs_password) != 0;
    if ((flags & names_code) != 0) {
        record.code = in.text();
    }
    record.url = in.text();
    record.owner = in.text();
    record.key_id = static_cast<std::int64_t>(in.number());
    if ((flags & has_extras) != 0) {
        decode_extras(in, record);
    }
    if ((flags & has_quota) != 0) {
        record.quota = {static_cast<std::int64_t>(in.number()), static_cast<std::uint8_t>(in.number())};
    }
    record.stamp = (flags & has_stamp) != 0 ? static_cast<std::uint32_t>(in.number()) : 0;
    record.tags = (flags & has_tags) != 0 ? in.text() : std::string_view();
    record.card = (flags & has_card) != 0 ? in.text() : std::string_view();
    record.is_ordinary = (flags & ~ordinary_flags) == 0 && record.viewers.empty() && record.rules.empty();
    return in.ok() && in.at_end();
}

bool is_sound_record(std::string_view bytes) {
    Record record;
    return decode_record(bytes, record) && record.state <= LinkState::deleted &&
           (record.state == LinkState::deleted || !record.url.empty()) &&
           (record.redirect_status == 0 || is_redirect_status(record.redirect_status)) && !has_control(record.code) &&
           !has_control(record.url) && !has_control(record.expired_url) && !has_control(record.campaign) &&
           !has_control(record.channel) && are_sound_rules(record.rules);
}

CardView read_card(std::string_view card) {
    ByteReader in(card);
    return {in.text(), in.text(), in.text()};
}

RuleView read_rule(ByteReader& rules) {
    return {static_cast<Device>(rules.number()), rules.text(), rules.text(), rules.text()};
}

DestinationView read_destination(ByteReader& destinations) {
    return {static_cast<std::uint32_t>(destinations.number()), destinations.text()};
}

}  // namespace shortlink
