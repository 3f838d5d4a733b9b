#include "core/code/code_space.hpp"

#include <set>

#include "core/code/snowflake.hpp"
#include "core/text/text.hpp"
#include "unit.hpp"

namespace shortlink {

TEST(a_sequence_passes_through_every_code_once) {
    for (const bool ignore_case : {false, true}) {
        Policy policy;
        policy.ignore_case = ignore_case;
        const CodeSpace codes(2, policy);
        std::set<std::string> seen;
        for (std::uint64_t place = 0; place < codes.size(); ++place) {
            seen.insert(ignore_case ? ascii_lower(codes.nth(place)) : codes.nth(place));
        }
        EXPECT_EQUAL(seen.size(), ignore_case ? 36U * 36 : 62U * 62);
    }
    EXPECT_EQUAL(CodeSpace(7, Policy()).nth(63), "a000011");
    EXPECT_EQUAL(CodeSpace(255, Policy()).size(), std::uint64_t{1} << 62U);
}

TEST(readable_codes_have_no_characters_that_look_alike) {
    for (const bool ignore_case : {false, true}) {
        Policy policy;
        policy.alphabet = Alphabet::readable;
        policy.ignore_case = ignore_case;
        const CodeSpace codes(255, policy);
        EXPECT_EQUAL(concat(codes.random(), codes.hashed("a", "b", 0), codes.nth(0)).find_first_of("0Oo1lI"),
                     std::string::npos);
        EXPECT_EQUAL(CodeSpace(3, policy).nth(0), "a22");
        EXPECT_EQUAL(codes.ignores_case(), ignore_case);
        const CodeSpace snowflakes = CodeSpace::for_snowflakes(policy);
        EXPECT_EQUAL(CodeSpace(20, policy).spell(UINT64_MAX),
                     std::string(20 - snowflakes.length(), '2') + snowflakes.spell(UINT64_MAX));
    }
}

TEST(a_hashed_code_follows_from_owner_url_and_salt) {
    const CodeSpace codes(7, Policy{});
    const std::set<std::string> seen{codes.hashed("ab", "c", 0), codes.hashed("ab", "c", 0), codes.hashed("a", "bc", 0),
                                     codes.hashed("ab", "C", 0), codes.hashed("ab", "c", 1)};
    EXPECT_EQUAL(seen.size(), 4U);
    const std::string longest = CodeSpace(255, Policy()).hashed("ab", "c", 0);
    EXPECT_EQUAL(longest.size(), 255U);
    EXPECT_EQUAL(longest.rfind(codes.hashed("ab", "c", 0)), 0U);
}

TEST(a_snowflake_code_holds_all_64_bits) {
    Policy policy;
    EXPECT_EQUAL(CodeSpace::for_snowflakes(policy).spell(UINT64_MAX), "lYGhA16ahyf");
    policy.ignore_case = true;
    EXPECT_EQUAL(CodeSpace::for_snowflakes(policy).spell(UINT64_MAX), "3w5e11264sgsf");
}

TEST(snowflakes_rise_whatever_the_clock_does) {
    auto random = unit::seeded_random();
    SnowflakeLease lease(5, 1000, 1000);
    std::uint64_t last = 0;
    for (int i = 0; i < 50'000; ++i) {
        const std::uint64_t number = lease.take(random() % 1500).value();
        EXPECT(number > last && (number >> 12U) % 1024 == 5 && number >> 22U >= 1000);
        last = number;
    }
}

TEST(a_snowflake_lease_gives_nothing_outside_its_span) {
    SnowflakeLease lease(1023, 1000, 2);
    EXPECT(!lease.take(1002));
    int taken = 0;
    while (lease.take(0)) {
        ++taken;
    }
    EXPECT_EQUAL(taken, 2 * 4096);
    EXPECT(!SnowflakeLease().take(0));
    EXPECT_EQUAL(snowflake_millisecond(from_unix(0)), 0U);
}

}  // namespace shortlink
