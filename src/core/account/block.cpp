#include "core/account/block.hpp"

#include "core/base/crypto.hpp"
#include "core/net/host.hpp"
#include "core/net/ip_range.hpp"
#include "core/text/escapes.hpp"
#include "core/text/text.hpp"
#include "core/text/utf8.hpp"

namespace shortlink {
namespace {

constexpr std::size_t longest_blocked_domain = 253;

}  // namespace

std::int64_t Block::id() const {
    if (stored_id != 0) {
        return stored_id;
    }
    std::uint64_t bits = 0;
    for (const char byte : digest({"block", concat(static_cast<int>(kind)), value}).substr(0, sizeof bits)) {
        bits = bits << 8U | static_cast<unsigned char>(byte);
    }
    return static_cast<std::int64_t>(bits >> 11U);
}

Result<Block> address_block(std::string_view range) {
    const std::optional<IpRange> parsed = parse_ip_range(trim(range));
    if (!parsed) {
        return field_problem("ip", concat("must be an address or a range such as 192.0.2.0/24 or 2001:db8::/32, not ",
                                          quote(range)))
            .because("not_an_address");
    }
    return Block{Block::Kind::address, format_ip_range(*parsed)};
}

Result<Block> domain_block(std::string_view domain) {
    std::string_view name = trim(domain);
    name.remove_prefix(name.starts_with("*.") ? 2 : 0);
    const Result<std::string> host = check_host(name);
    std::string value = host.ok() ? ascii_lower(*host) : "";
    if (value.ends_with('.')) {
        value.pop_back();
    }
    if (value.empty() || value.size() > longest_blocked_domain || value.find_first_of(":/*") != std::string::npos) {
        return field_problem("domain", concat("must be a host name such as bad.example, not ", quote(domain)))
            .because("invalid_host", {{"host", domain}});
    }
    return Block{Block::Kind::domain, value};
}

std::string format_quota_block(const OwnerQuota& block) {
    return concat(block.owner, " ", block.quota.redirects.value_or(0), " ", name_of(block.quota.period));
}

std::optional<OwnerQuota> parse_quota_block(std::string_view value) {
    const std::vector<std::string_view> parts = split(value, ' ');
    if (parts.size() != 3) {
        return std::nullopt;
    }
    const std::optional<std::int64_t> redirects = parse_integer(parts[1]);
    const std::optional<QuotaPeriod> period = parse_period(parts[2]);
    return redirects && period ? std::optional(OwnerQuota{std::string(parts[0]), {{}, redirects, *period}})
                               : std::nullopt;
}

Result<Block> canonical_block(Block block) {
    if (block.kind == Block::Kind::user || block.kind == Block::Kind::deleted_user ||
        block.kind == Block::Kind::quota || block.kind == Block::Kind::team) {
        return block;
    }
    if (block.kind != Block::Kind::address && block.kind != Block::Kind::domain) {
        return field_problem("kind", concat("is ", static_cast<int>(block.kind), ", which this release does not know"));
    }
    Result<Block> read = block.kind == Block::Kind::address ? address_block(block.value) : domain_block(block.value);
    if (!read.ok()) {
        return read;
    }
    block.value = std::move(read->value);
    return block;
}

}  // namespace shortlink
