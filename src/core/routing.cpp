#include "core/routing.hpp"

#include <murmurhash.h>

#include <algorithm>
#include <charconv>

#include "core/record.hpp"
#include "core/text.hpp"

namespace shortlink {
namespace {

// Takes the text up to the next separator off `rest`.
std::string_view take_item(std::string_view& rest, char separator) {
    const std::size_t end = std::min(rest.find(separator), rest.size());
    const std::string_view item = rest.substr(0, end);
    rest.remove_prefix(std::min(end + 1, rest.size()));
    return trim(item);
}

bool covers_device(Device wanted, Device device) {
    return wanted == Device::any || wanted == device || (wanted == Device::mobile && device != Device::desktop);
}

// `zh` covers `zh-CN`, but `zh-CN` does not cover `zh`.
bool covers_language(std::string_view wanted, std::string_view language) {
    return wanted.empty() || (equals_ignoring_case(wanted, language.substr(0, wanted.size())) &&
                              (language.size() == wanted.size() || language[wanted.size()] == '-'));
}

std::string_view pick_by_weight(std::string_view destinations, std::uint32_t lot) {
    std::uint64_t total = 0;
    for (ByteReader in(destinations); !in.at_end();) {
        total += read_destination(in).weight;
    }
    // Scaled, not divided: a small change of weights then moves few visitors.
    const std::uint64_t point = (lot * total) >> 32U;
    DestinationView chosen{};
    ByteReader in(destinations);
    for (std::uint64_t reached = 0; reached <= point && !in.at_end(); reached += chosen.weight) {
        chosen = read_destination(in);
    }
    return chosen.url;
}

bool breaks_query(char c) { return is_control(c) || c == ' ' || c == '#'; }

}  // namespace

std::string_view preferred_language(std::string_view accept_language) {
    std::string_view best;
    double best_weight = 0;
    while (!accept_language.empty()) {
        std::string_view entry = take_item(accept_language, ',');
        const std::string_view tag = take_item(entry, ';');
        double weight = 1;
        if (equals_ignoring_case(take_item(entry, '='), "q")) {
            entry = trim(entry);
            weight = 0;
            std::from_chars(entry.data(), entry.data() + entry.size(), weight, std::chars_format::fixed);
        }
        if (weight > best_weight && !tag.empty() && tag != "*") {
            best = tag;
            best_weight = weight;
        }
    }
    return best;
}

std::uint32_t draw_lot(std::string_view link_key, std::string_view address, std::string_view user_agent) {
    std::uint32_t lot = 0;
    for (const std::string_view part : {link_key, address, user_agent}) {
        lmmh_x86_32(part.empty() ? "" : part.data(), static_cast<unsigned>(part.size()), lot, &lot);
    }
    return lot;
}

std::optional<std::string_view> apply_rules(std::string_view rules, const Visitor& visitor) {
    for (ByteReader in(rules); !in.at_end();) {
        const RuleView rule = read_rule(in);
        if (covers_device(rule.device, visitor.device) && covers_language(rule.language, visitor.language) &&
            (rule.country.empty() || equals_ignoring_case(rule.country, visitor.country))) {
            return pick_by_weight(rule.destinations, visitor.lot);
        }
    }
    return std::nullopt;
}

std::array<std::string_view, 4> with_query(std::string_view url, std::string_view query) {
    const std::string_view head = url.substr(0, url.find('#'));
    const std::size_t mark = head.find('?');
    std::string_view separator = "?";
    if (mark != std::string_view::npos) {
        separator = mark + 1 == head.size() || head.ends_with('&') ? "" : "&";
    }
    return {head, separator, query, url.substr(head.size())};
}

bool is_forwardable(std::string_view query) { return std::none_of(query.begin(), query.end(), breaks_query); }

std::string make_forwardable(std::string_view query) {
    std::string escaped;
    for (const char c : query) {
        if (breaks_query(c)) {
            append_percent_escape(escaped, c);
        } else {
            escaped += c;
        }
    }
    return escaped;
}

}  // namespace shortlink
