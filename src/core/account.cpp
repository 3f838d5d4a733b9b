#include "core/account.hpp"

#include <algorithm>
#include <array>

#include "core/crypto.hpp"
#include "core/host.hpp"
#include "core/ip_range.hpp"
#include "core/text.hpp"

namespace shortlink {
namespace {

constexpr std::array<std::string_view, 4> quota_period_names{"minute", "hour", "day", "month"};
constexpr std::size_t longest_user_name = 128;
constexpr std::size_t shortest_imported_key = 10;  // As YOURLS's tokens.
constexpr std::size_t longest_imported_key = 255;
constexpr std::size_t longest_blocked_domain = 253;

}  // namespace

Refusal check_user_name(std::string_view name) {
    const auto fits = [](char c) { return is_alphanumeric(c) || contains("._-@+", {&c, 1}); };
    if (name.empty() || name.size() > longest_user_name || !is_alphanumeric(name.front()) ||
        !std::all_of(name.begin(), name.end(), fits)) {
        return field_problem("name", concat("must be 1 to ", longest_user_name,
                                            " ASCII letters, digits or ._-@+, and start with a letter or a digit"));
    }
    return {};
}

std::string_view name_of(QuotaPeriod period) { return quota_period_names.at(static_cast<std::size_t>(period)); }

std::optional<QuotaPeriod> parse_period(std::string_view name) {
    const auto* found = std::find(quota_period_names.begin(), quota_period_names.end(), name);
    return found == quota_period_names.end()
               ? std::nullopt
               : std::optional(static_cast<QuotaPeriod>(found - quota_period_names.begin()));
}

Time end_of(QuotaPeriod period, Time within) {
    using namespace std::chrono;
    switch (period) {
        case QuotaPeriod::minute: return floor<minutes>(within) + minutes(1);
        case QuotaPeriod::hour: return floor<hours>(within) + hours(1);
        case QuotaPeriod::day: return floor<days>(within) + days(1);
        case QuotaPeriod::month: break;
    }
    const year_month_day date(floor<days>(within));
    return sys_days((date.year() / date.month() + months(1)) / 1);
}

std::string key_digest(std::string_view key) { return digest({"key", key}); }

Refusal check_imported_key(std::string_view key) {
    const auto fits = [](char c) { return is_ascii(c) && !is_control(c) && c != ' '; };
    if (key.size() < shortest_imported_key || key.size() > longest_imported_key ||
        !std::all_of(key.begin(), key.end(), fits)) {
        return field_problem("key", concat("must be ", shortest_imported_key, " to ", longest_imported_key,
                                           " printable ASCII characters, without spaces"));
    }
    return {};
}

std::int64_t Block::id() const {
    std::uint64_t bits = 0;
    for (const char byte : digest({"block", concat(static_cast<int>(kind)), value}).substr(0, sizeof bits)) {
        bits = bits << 8U | static_cast<unsigned char>(byte);
    }
    return static_cast<std::int64_t>(bits >> 11U);
}

Result<Block> address_block(std::string_view range) {
    const std::optional<IpRange> parsed = parse_ip_range(trim(range));
    if (!parsed) {
        return field_problem(
            "ip", concat("must be an address or a range such as 192.0.2.0/24 or 2001:db8::/32, not ", quote(range)));
    }
    return Block{Block::Kind::address, format_ip_range(*parsed)};
}

Result<Block> domain_block(std::string_view domain) {
    std::string_view name = trim(domain);
    name.remove_prefix(name.starts_with("*.") ? 2 : 0);
    const Result<std::string> host = check_host(name);
    std::string value = host ? ascii_lower(*host) : "";
    if (value.ends_with('.')) {
        value.pop_back();
    }
    if (value.empty() || value.size() > longest_blocked_domain || value.find_first_of(":/*") != std::string::npos) {
        return field_problem("domain", concat("must be a host name such as bad.example, not ", quote(domain)));
    }
    return Block{Block::Kind::domain, value};
}

}  // namespace shortlink
