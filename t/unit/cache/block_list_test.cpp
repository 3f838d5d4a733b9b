#include "cache/block_list.hpp"

#include <algorithm>

#include "core/text/text.hpp"
#include "unit.hpp"

namespace shortlink {
namespace {

bool is_blocked_client(const BlockList& list, std::string_view address) {
    return list.blocks_address(parse_ip_range(address).value());
}

std::string dotted_quad(std::uint32_t n) {
    return concat(n >> 24U, ".", n >> 16U & 255U, ".", n >> 8U & 255U, ".", n & 255U);
}

}  // namespace

TEST(a_domain_block_covers_subdomains_and_nothing_that_only_looks_alike) {
    BlockList list;
    list.apply(*domain_block("bad.example"));
    for (const char* url : {"https://bad.example", "http://a.b.BAD.example.:81/", "https://good.example@bad.example/",
                            "https://bad.example?x", "https://bad.example#x", "app://bad.example/"}) {
        EXPECT(list.blocks_url(url));
    }
    for (const char* url : {"https://notbad.example/", "https://bad.example.com/", "https://example/",
                            "https://bad.example@good.example/", "https://good.example/bad.example", "tel:1", ""}) {
        EXPECT(!list.blocks_url(url));
    }
    EXPECT(!list.blocks_user("bad.example"));
}

TEST(a_domain_that_has_passed_is_stopped_by_a_later_block) {
    BlockList list;
    list.apply(*domain_block("other.example"));
    EXPECT(!list.blocks_url("my-long-scheme://bad.example/a"));
    list.apply(*domain_block("bad.example"));
    EXPECT(!list.blocks_url("my-long-scheme://good.example/a"));
    EXPECT(list.blocks_url("my-long-scheme://bad.example/a"));
    EXPECT(list.blocks_url("my-long-scheme://bad.example/a"));
}

TEST(all_of_one_address_family_can_be_blocked_without_the_other) {
    BlockList list;
    list.apply(*address_block("::/0"));
    EXPECT(is_blocked_client(list, "2001:db8::1"));
    EXPECT(!is_blocked_client(list, "192.0.2.1"));
    list.apply({Block::Kind::address, "::/0", "", {}, true});
    list.apply(*address_block("0.0.0.0/0"));
    EXPECT(!is_blocked_client(list, "2001:db8::1"));
    EXPECT(is_blocked_client(list, "192.0.2.1"));
}

TEST(nested_ranges_that_come_and_go_agree_with_a_plain_search) {
    auto random = unit::seeded_random();
    const auto draw = [&] { return 0x0a000000U | static_cast<std::uint32_t>(random() % 256); };
    BlockList list;
    std::vector<std::pair<std::uint32_t, unsigned>> ranges;
    for (int step = 0; step < 5000; ++step) {
        const auto spare = static_cast<unsigned>(random() % 6);
        const std::pair range(draw() >> spare, spare);
        Block block = *address_block(concat(dotted_quad(range.first << spare), "/", 32 - spare));
        block.lifted = random() % 8 != 0;
        list.apply(block);
        std::erase(ranges, range);
        if (!block.lifted) {
            ranges.push_back(range);
        }
        const std::uint32_t client = draw();
        const auto covers = [&](const auto& r) { return client >> r.second == r.first; };
        EXPECT_EQUAL(is_blocked_client(list, dotted_quad(client)), std::any_of(ranges.begin(), ranges.end(), covers));
    }
}

TEST(a_range_of_any_length_blocks_each_address_in_it_and_not_its_neighbour) {
    auto random = unit::seeded_random();
    for (unsigned step = 0; step < 4000; ++step) {
        const bool ipv4 = step % 2 == 0;
        std::string bytes(ipv4 ? 4 : 16, 0);
        std::generate(bytes.begin(), bytes.end(), [&] { return static_cast<char>(random()); });
        const IpRange client = IpRange::of_address(bytes);
        const unsigned length = IpRange::all_bits - step / 2 % (ipv4 ? 32 : 128);
        BlockList list;
        list.apply(*address_block(format_ip_range(client.widened(length))));
        IpRange neighbour = client;
        neighbour.bytes.at((length - 1) / 8) ^= 0x80U >> (length - 1) % 8;
        EXPECT(list.blocks_address(client));
        EXPECT(!list.blocks_address(neighbour));
    }
}

TEST(a_kind_of_block_from_a_later_release_is_skipped) {
    BlockList list;
    list.apply({static_cast<Block::Kind>(99), "alice"});
    EXPECT(!list.blocks_user("alice"));
}

}  // namespace shortlink
