#include "core/visitor/routing.hpp"

#include <murmurhash.h>

#include <algorithm>

#include "core/link/record.hpp"
#include "core/text/escapes.hpp"
#include "core/text/text.hpp"

namespace shortlink {
namespace {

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
    // The lot is scaled to the total. With a remainder, a small change of weights would move most visitors.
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

std::uint32_t draw_lot(std::string_view link_key, std::string_view address, std::string_view user_agent) {
    std::uint32_t lot = 0;
    for (const std::string_view part : {link_key, address, user_agent}) {
        lmmh_x86_32(part.empty() ? "" : part.data(), static_cast<unsigned>(part.size()), lot, &lot);
    }
    return lot;
}

bool meets_conditions(const Visitor& visitor, Device device, std::string_view language, std::string_view country) {
    return covers_device(device, visitor.device) && covers_language(language, visitor.language) &&
           (country.empty() || equals_ignoring_case(country, visitor.country));
}

std::optional<std::string_view> apply_rules(std::string_view rules, const Visitor& visitor) {
    for (ByteReader in(rules); !in.at_end();) {
        const RuleView rule = read_rule(in);
        if (meets_conditions(visitor, rule.device, rule.language, rule.country)) {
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
