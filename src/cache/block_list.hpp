// All blocks, held so that a test costs about the same however many there are. One thread at a time.
// Tests take no lock, and all but bars_viewer() allocate nothing.
#pragma once

#include <array>
#include <cstdint>
#include <string_view>
#include <unordered_map>
#include <unordered_set>
#include <vector>

#include "core/account/block.hpp"
#include "core/net/ip_range.hpp"

namespace shortlink {

class BlockList {
public:
    BlockList();

    // Adds the block, or takes it out if it is lifted. Repeating either changes nothing.
    void apply(const Block& block);

    bool has(Block::Kind kind) const { return counts_[static_cast<std::size_t>(kind)] != 0; }

    bool blocks_address(const IpRange& address) const;
    // Whether the host of a checked URL is a blocked domain, or lies under one.
    bool blocks_url(std::string_view url) const { return has(Block::Kind::domain) && blocks_site_of(url); }
    // The end of that host which is blocked, as the URL spells it. Empty if there is none.
    std::string_view blocked_domain_of(std::string_view url) const;
    bool blocks_user(std::string_view name) const { return holds(Block::Kind::user, name); }
    bool is_team(std::string_view name) const { return holds(Block::Kind::team, name); }
    // The quota on the redirects of an owner's links, or null.
    const Quota* quota_of(std::string_view owner) const {
        return has(Block::Kind::quota) ? find_quota(owner) : nullptr;
    }
    // Whether the name is that of a blocked or deleted user, or another spelling of such a user's e-mail address.
    bool bars_viewer(std::string_view name) const;

private:
    using Words = std::array<std::uint64_t, 2>;

    // A prefix length that is in use, and the number of its ranges.
    struct Prefix {
        Words mask;
        std::uint8_t length;
        std::size_t ranges;
    };

    bool holds(Block::Kind kind, std::string_view value) const { return has(kind) && holds(print_of(kind, value)); }
    bool holds(std::uint64_t print) const;
    bool blocks_site_of(std::string_view url) const;
    std::uint64_t print_of(Block::Kind kind, std::string_view value) const;
    std::uint64_t print_of(Words network, unsigned length) const;
    const Quota* find_quota(std::string_view owner) const;
    void apply_quota(const Block& block);
    void count_prefix(const IpRange& range, bool added);
    void mark_regions(const IpRange& range);

    std::array<std::size_t, 6> counts_{};
    // Blocks are known by a 64-bit hash under a random seed, so nobody can aim at a collision.
    std::uint64_t seed_;
    std::unordered_set<std::uint64_t> prints_;
    std::unordered_multiset<std::uint64_t> barred_viewers_;  // The prints of their plain spellings.
    // A Bloom filter of all prints ever added. Small enough for the CPU's cache, it answers most tests alone.
    std::vector<std::uint64_t> sieve_;
    // For each region of addresses, a bit for the prefix lengths that were ever blocked there. Only those are tried.
    std::vector<std::uint16_t> lengths_in_region_;
    // The prints of URLs' starts, up to their path, that have passed since the last change.
    mutable std::vector<std::uint64_t> passed_sites_;
    std::vector<Prefix> ipv4_prefixes_;
    std::vector<Prefix> ipv6_prefixes_;
    std::unordered_map<std::int64_t, Quota> quotas_;  // By owner_quota_id().
};

}  // namespace shortlink
