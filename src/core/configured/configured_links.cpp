#include "core/configured/configured_links.hpp"

#define XXH_INLINE_ALL
#include <xxhash.h>

#include <algorithm>
#include <array>

#include "core/code/letter_case.hpp"
#include "core/link/record.hpp"
#include "core/text/bytes.hpp"
#include "core/text/text.hpp"

namespace shortlink {
namespace {

constexpr unsigned entry_offset_bits = 40;
constexpr std::uint64_t entry_offset_mask = (std::uint64_t{1} << entry_offset_bits) - 1;

constexpr std::uint64_t entry_in_any_case = 1;
constexpr std::uint64_t entry_is_gated = 2;

// The same for all spellings, so that one table serves locations that mind case and those that do not.
std::uint64_t hash_of_folded(std::string_view code) {
    std::array<char, 256> lower;
    bool all_ascii = code.size() <= lower.size();
    for (std::size_t i = 0; all_ascii && i < code.size(); ++i) {
        all_ascii = is_ascii(code[i]);
        lower[i] = to_lower(code[i]);
    }
    if (all_ascii) {
        return XXH3_64bits(lower.data(), code.size());
    }
    const std::string folded = fold_case(code);
    return XXH3_64bits(folded.data(), folded.size());
}

std::uint64_t slot_tag(std::uint64_t hash) { return hash << entry_offset_bits; }

bool are_spellings(std::string_view a, std::string_view b) {
    return equals_ignoring_case(a, b) || fold_case(a) == fold_case(b);
}

ConfiguredLink read_configured_link(ByteReader& in) {
    ConfiguredLink link{in.text(), in.text()};
    const std::uint64_t flags = in.number();
    link.ignore_case = (flags & entry_in_any_case) != 0;
    if ((flags & entry_is_gated) != 0) {
        link.password_hash = in.text();
        link.clicks_allowed = static_cast<std::int64_t>(in.number());
    }
    return link;
}

ConfiguredLink first_configured_link(std::string_view entries) {
    ByteReader in(entries);
    return read_configured_link(in);
}

bool act_alike(const ConfiguredLink& a, const ConfiguredLink& b) {
    return a.record == b.record && a.password_hash == b.password_hash && a.clicks_allowed == b.clicks_allowed;
}

}  // namespace

Link ConfiguredLink::to_link(std::string_view space) const {
    Record decoded;
    decode_record(record, decoded);
    Link link;
    link.space = space;
    link.code = code;
    link.url = decoded.url;
    link.state = decoded.state;
    link.forward_query = decoded.forward_query;
    link.ignore_case = decoded.ignore_case;
    link.starts_at = decoded.starts_at;
    link.expires_at = decoded.expires_at;
    link.expired_url = decoded.expired_url;
    link.max_clicks = clicks_allowed;
    for (ByteReader rules(decoded.rules); !rules.at_end();) {
        const RuleView packed = read_rule(rules);
        Rule rule{packed.device, std::string(packed.language), std::string(packed.country), {}};
        for (ByteReader destinations(packed.destinations); !destinations.at_end();) {
            const DestinationView destination = read_destination(destinations);
            rule.destinations.push_back({destination.weight, std::string(destination.url)});
        }
        rule.split = rule.destinations.size() > 1;
        link.rules.push_back(std::move(rule));
    }
    return link;
}

void ConfiguredLinks::add(const Link& link) {
    const bool is_gated = !link.password_hash.empty() || link.max_clicks > 0;
    ByteWriter entry;
    entry.text(link.code).text(encode_record(link));
    entry.number((link.ignore_case ? entry_in_any_case : 0U) | (is_gated ? entry_is_gated : 0U));
    if (is_gated) {
        const std::int64_t clicks_allowed = std::max<std::int64_t>(link.max_clicks - link.spent_clicks, 0);
        entry.text(link.password_hash).number(static_cast<std::uint64_t>(clicks_allowed));
    }
    entries_ += entry.bytes();
    ++count_;
}

void ConfiguredLinks::index(const Conflict& on_conflict) {
    slots_.assign(count_ + count_ / 2 + 1, 0);
    ByteReader in(entries_);
    for (std::size_t number = 0; number < count_; ++number) {
        const std::size_t offset = entries_.size() - in.rest().size();
        const ConfiguredLink link = read_configured_link(in);
        const std::uint64_t hash = hash_of_folded(link.code);
        const auto holds_code = [&](std::uint64_t value) {
            return (value & ~entry_offset_mask) == slot_tag(hash) &&
                   first_configured_link(entries_from(value)).code == link.code;
        };
        std::size_t slot = first_slot(hash);
        while (slots_[slot] != 0 && !holds_code(slots_[slot])) {
            slot = next_slot(slot);
        }
        if (slots_[slot] == 0) {
            slots_[slot] = slot_tag(hash) | (offset + 1);
        } else if (const ConfiguredLink holder = first_configured_link(entries_from(slots_[slot]));
                   !act_alike(holder, link)) {
            on_conflict(number_of(holder), number, link.code);
        }
    }
}

std::optional<ConfiguredLink> ConfiguredLinks::find(std::string_view code, const Policy& policy) const {
    const std::uint64_t hash = hash_of_folded(code);
    for (const ConfiguredLinks* level = this; level != nullptr; level = level->outer_.get()) {
        if (std::optional<ConfiguredLink> link = level->find_here(code, hash, policy)) {
            return link;
        }
    }
    return std::nullopt;
}

void ConfiguredLinks::for_each(const std::function<void(std::size_t, const ConfiguredLink&)>& visit) const {
    ByteReader in(entries_);
    for (std::size_t number = 0; number < count_; ++number) {
        visit(number, read_configured_link(in));
    }
}

std::optional<ConfiguredLink> ConfiguredLinks::find_here(std::string_view code, std::uint64_t hash,
                                                         const Policy& policy) const {
    std::optional<ConfiguredLink> other_spelling;
    std::size_t other_spellings = 0;
    for (std::size_t slot = first_slot(hash); slots_[slot] != 0; slot = next_slot(slot)) {
        if ((slots_[slot] & ~entry_offset_mask) != slot_tag(hash)) {
            continue;
        }
        const ConfiguredLink link = first_configured_link(entries_from(slots_[slot]));
        if (link.code == code) {
            return link;
        }
        if (reaches_other_spellings(policy, link.ignore_case) && are_spellings(link.code, code)) {
            other_spelling = link;
            ++other_spellings;
        }
    }
    return other_spellings == 1 ? other_spelling : std::nullopt;
}

// The high half of the hash, scaled to the table without a division.
std::size_t ConfiguredLinks::first_slot(std::uint64_t hash) const { return ((hash >> 32U) * slots_.size()) >> 32U; }

std::string_view ConfiguredLinks::entries_from(std::uint64_t slot_value) const {
    return std::string_view(entries_).substr((slot_value & entry_offset_mask) - 1);
}

std::size_t ConfiguredLinks::number_of(const ConfiguredLink& link) const {
    std::size_t number = 0;
    for (ByteReader in(entries_); read_configured_link(in).code.data() != link.code.data();) {
        ++number;
    }
    return number;
}

std::optional<ConfiguredLink> find_configured(const ConfiguredTables& tables, std::string_view code,
                                              const Policy& policy) {
    for (const auto& table : tables) {
        if (std::optional<ConfiguredLink> link = table->find(code, policy)) {
            return link;
        }
    }
    return std::nullopt;
}

}  // namespace shortlink
