#include "cache/block_list.hpp"

#define XXH_INLINE_ALL
#include <xxhash.h>

#include <algorithm>
#include <bit>

#include "core/account/vouched_user.hpp"
#include "core/base/crypto.hpp"
#include "core/link/url.hpp"
#include "core/text/text.hpp"

namespace shortlink {
namespace {

constexpr std::size_t block_sieve_words = 32768;
constexpr std::size_t remembered_sites = 256;
// Sets equal values of different kinds or prefix lengths far apart.
constexpr std::uint64_t block_print_step = 0x9e3779b97f4a7c15;

// Three bits of one word, so that a test reads one cache line.
std::uint64_t block_sieve_bits(std::uint64_t print) {
    constexpr std::uint64_t one = 1;
    return one << (print >> 58U) | one << (print >> 52U & 63U) | one << (print >> 46U & 63U);
}

// A region is an IPv4 /16, or the IPv6 /32s whose two halves differ in the same bits.
constexpr unsigned region_bits = 16;

unsigned region_of(const IpRange& range) {
    const auto half = [&](std::size_t at) { return unsigned{range.bytes[at]} << 8U | range.bytes[at + 1]; };
    return range.is_ipv4() ? half(12) : half(0) ^ half(2);
}

std::uint16_t bit_of_length(unsigned length) { return static_cast<std::uint16_t>(1U << length % 16); }

}  // namespace

BlockList::BlockList() : seed_(random_number()) {}

void BlockList::apply(const Block& block) {
    const auto kind = static_cast<std::size_t>(block.kind);
    const bool is_address = block.kind == Block::Kind::address;
    const std::optional<IpRange> range = is_address ? parse_ip_range(block.value) : std::nullopt;
    if (kind >= counts_.size() || (is_address && !range)) {
        return;
    }
    const std::uint64_t print =
        range ? print_of(std::bit_cast<Words>(range->bytes), range->length) : print_of(block.kind, block.value);
    if (block.lifted ? prints_.erase(print) == 0 : !prints_.insert(print).second) {
        return;
    }
    sieve_.resize(block_sieve_words);
    sieve_[print % block_sieve_words] |= block_sieve_bits(print);
    block.lifted ? --counts_[kind] : ++counts_[kind];
    if (block.kind == Block::Kind::domain) {
        passed_sites_.assign(remembered_sites, 0);
    }
    if (block.kind == Block::Kind::quota) {
        apply_quota(block);
    }
    if (block.kind == Block::Kind::user || block.kind == Block::Kind::deleted_user) {
        const std::uint64_t viewer = print_of(Block::Kind::user, plain_spelling(block.value));
        block.lifted ? barred_viewers_.erase(barred_viewers_.find(viewer)) : barred_viewers_.insert(viewer);
    }
    if (range) {
        count_prefix(*range, !block.lifted);
        mark_regions(*range);
    }
}

bool BlockList::blocks_address(const IpRange& address) const {
    const std::vector<Prefix>& prefixes = address.is_ipv4() ? ipv4_prefixes_ : ipv6_prefixes_;
    const std::uint16_t lengths = prefixes.empty() ? 0 : lengths_in_region_[region_of(address)];
    const auto words = std::bit_cast<Words>(address.bytes);
    return lengths != 0 && std::any_of(prefixes.begin(), prefixes.end(), [&](const Prefix& prefix) {
               return (lengths & bit_of_length(prefix.length)) != 0 &&
                      holds(print_of({words[0] & prefix.mask[0], words[1] & prefix.mask[1]}, prefix.length));
           });
}

bool BlockList::bars_viewer(std::string_view name) const {
    return !barred_viewers_.empty() && barred_viewers_.contains(print_of(Block::Kind::user, plain_spelling(name)));
}

bool BlockList::holds(std::uint64_t print) const {
    return (block_sieve_bits(print) & ~sieve_[print % block_sieve_words]) == 0 && prints_.contains(print);
}

bool BlockList::blocks_site_of(std::string_view url) const {
    const std::string_view site = url.substr(0, url.find('/', url.find(':') + 3));
    const std::uint64_t print = print_of(Block::Kind::domain, site);
    std::uint64_t& passed = passed_sites_[print % remembered_sites];
    if (passed != print && !blocked_domain_of(site).empty()) {
        return true;
    }
    passed = print;
    return false;
}

std::string_view BlockList::blocked_domain_of(std::string_view url) const {
    const std::optional<UrlParts> parts = split_url(url);
    std::string_view host = parts ? parts->host : std::string_view();
    host.remove_suffix(host.ends_with('.') ? 1 : 0);
    std::array<char, 256> lower{};
    host.remove_prefix(host.size() - std::min(host.size(), lower.size()));
    std::transform(host.begin(), host.end(), lower.begin(), to_lower);
    for (std::string_view domain(lower.data(), host.size()); !domain.empty();) {
        if (holds(Block::Kind::domain, domain)) {
            return host.substr(host.size() - domain.size());
        }
        domain.remove_prefix(std::min(domain.find('.'), domain.size() - 1) + 1);
    }
    return {};
}

std::uint64_t BlockList::print_of(Block::Kind kind, std::string_view value) const {
    return XXH3_64bits_withSeed(value.data(), value.size(), seed_) -
           static_cast<std::uint64_t>(kind) * block_print_step;
}

std::uint64_t BlockList::print_of(Words network, unsigned length) const {
    return XXH3_64bits_withSeed(network.data(), sizeof network, seed_) + length * block_print_step;
}

const Quota* BlockList::find_quota(std::string_view owner) const {
    const auto found = quotas_.find(owner_quota_id(owner));
    return found == quotas_.end() ? nullptr : &found->second;
}

// A change lifts one block and adds another, which may come in either order.
void BlockList::apply_quota(const Block& block) {
    const std::optional<OwnerQuota> read = parse_quota_block(block.value);
    if (read && !block.lifted) {
        quotas_[owner_quota_id(read->owner)] = read->quota;
    } else if (const Quota* held = read ? find_quota(read->owner) : nullptr; held != nullptr && *held == read->quota) {
        quotas_.erase(owner_quota_id(read->owner));
    }
}

void BlockList::count_prefix(const IpRange& range, bool added) {
    std::vector<Prefix>& prefixes = range.is_ipv4() ? ipv4_prefixes_ : ipv6_prefixes_;
    const auto found = std::find_if(prefixes.begin(), prefixes.end(),
                                    [&](const Prefix& prefix) { return prefix.length == range.length; });
    if (found == prefixes.end()) {
        IpRange ones;
        ones.bytes.fill(0xff);
        prefixes.push_back({std::bit_cast<Words>(ones.widened(range.length).bytes), range.length, 1});
    } else if (added) {
        ++found->ranges;
    } else if (--found->ranges == 0) {
        prefixes.erase(found);
    }
}

void BlockList::mark_regions(const IpRange& range) {
    const unsigned region_length = range.is_ipv4() ? IpRange::ipv4_offset + region_bits : 2 * region_bits;
    const unsigned open_bits = std::min(region_length - std::min<unsigned>(range.length, region_length), region_bits);
    const unsigned first = region_of(range);
    lengths_in_region_.resize(1U << region_bits);
    for (unsigned low = 0; low < 1U << open_bits; ++low) {
        lengths_in_region_[first ^ low] |= bit_of_length(range.length);
    }
}

}  // namespace shortlink
