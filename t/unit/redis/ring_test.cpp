#include "redis/protocol/ring.hpp"

#include <algorithm>

#include "core/text/text.hpp"
#include "unit.hpp"

namespace shortlink {
namespace {

constexpr std::size_t ring_keys = 40000;

std::vector<Address> ring_members(std::size_t count, std::size_t subnet = 0) {
    std::vector<Address> members;
    for (std::size_t i = 0; i < count; ++i) {
        members.push_back({concat("10.0.", subnet, '.', i + 1), 6379});
    }
    return members;
}

std::size_t holder(const Ring& ring, std::size_t key, std::size_t down = SIZE_MAX) {
    return ring.find(concat("shortlink:default/", key), [&](std::size_t member) { return member != down; }).value();
}

}  // namespace

TEST(each_member_of_a_ring_is_within_a_tenth_of_an_even_share) {
    for (const std::size_t count : {2U, 3U, 4U, 5U, 8U}) {
        const Ring ring(ring_members(count, count));
        std::vector<std::size_t> held(count);
        for (std::size_t key = 0; key < ring_keys; ++key) {
            ++held[holder(ring, key)];
        }
        for (const std::size_t share : held) {
            EXPECT(share * count > ring_keys * 9 / 10 && share * count < ring_keys * 11 / 10);
        }
    }
}

TEST(a_fourth_member_takes_a_quarter_of_the_keys_and_no_other_key_moves) {
    const Ring three(ring_members(3));
    const Ring four(ring_members(4));
    std::size_t moved = 0;
    for (std::size_t key = 0; key < ring_keys; ++key) {
        if (holder(three, key) != holder(four, key)) {
            EXPECT_EQUAL(holder(four, key), 3U);
            ++moved;
        }
    }
    EXPECT(moved > ring_keys * 23 / 100 && moved < ring_keys * 27 / 100);
}

TEST(the_order_of_a_rings_addresses_does_not_matter) {
    std::vector<Address> members = ring_members(3);
    const Ring forwards(members);
    std::reverse(members.begin(), members.end());
    const Ring backwards(members);
    for (std::size_t key = 0; key < 2000; ++key) {
        EXPECT_EQUAL(holder(forwards, key), 2 - holder(backwards, key));
    }
}

TEST(a_member_that_is_down_counts_as_not_listed) {
    const Ring three(ring_members(3));
    const Ring four(ring_members(4));
    for (std::size_t key = 0; key < 2000; ++key) {
        EXPECT_EQUAL(holder(four, key, 3), holder(three, key));
    }
    EXPECT(!four.find("key", [](std::size_t) { return false; }));
}

}  // namespace shortlink
