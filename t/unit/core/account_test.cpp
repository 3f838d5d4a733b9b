
#include "core/account/api_key.hpp"
#include "core/account/block.hpp"
#include "core/account/quota.hpp"
#include "core/base/password.hpp"
#include "core/net/ip_range.hpp"
#include "core/text/escapes.hpp"
#include "unit.hpp"

namespace shortlink {

TEST(a_password_hash_is_salted_and_matches_only_its_password) {
    const std::string password("pass\0word", 9);
    const std::string hash = hash_password(password);
    EXPECT(hash.starts_with("$argon2id$v=19$m=19456,t=2,p=1$"));
    EXPECT(hash != hash_password(password));
    EXPECT(verify_password(password, hash));
    EXPECT(!verify_password("pass", hash));
    EXPECT(!verify_password("", ""));
    EXPECT(!verify_password("x", "no hash"));
}

TEST(a_given_salt_makes_the_same_password_hash_again) {
    EXPECT_EQUAL(hash_password("a", "salt"), hash_password("a", "salt"));
    EXPECT(hash_password("a", "salt") != hash_password("a", "other"));
}

// Stored digests for reuse hold such hashes, so a link with a password is found again only while they stay the same.
TEST(a_given_salt_makes_the_password_hash_that_version_1_0_0_made) {
    EXPECT_EQUAL(hash_password("correct horse", "salt"),
                 "$argon2id$v=19$m=19456,t=2,p=1$6TnwMpqMZ4P9N+btMr5dMg$lzcu/PPs8zxjJD7+AwWpcaUypzGiKMYnM142achHV3Q");
    EXPECT_EQUAL(hash_password(std::string("päss\0word", 10), "a much longer salt than sixteen bytes"),
                 "$argon2id$v=19$m=19456,t=2,p=1$7cKoqN71t70auNCRe2C4BA$fUwHtQn3Kd78/SJZKMRLclkzoDGiA9Df/Ti8quSRZZk");
}

TEST(a_password_hash_that_version_1_0_0_stored_still_matches) {
    const char* stored =
        "$argon2id$v=19$m=19456,t=2,p=1$sJFBoD5e7YlZosmbjsTc0A$KK8sXvrqnw+CTXKiK5JwjF2yPOzdHqZL2beSp1RlKyQ";
    EXPECT(verify_password("correct horse", stored));
    EXPECT(!verify_password("correct horsf", stored));
}

TEST(quota_periods_end_with_the_calendar) {
    const auto end = [](QuotaPeriod period, const char* time) {
        return format_time(end_of(period, parse_time(time).value()));
    };
    EXPECT_EQUAL(end(QuotaPeriod::minute, "2024-02-28T10:20:00Z"), "2024-02-28T10:21:00Z");
    EXPECT_EQUAL(end(QuotaPeriod::hour, "2024-02-28T10:59:59Z"), "2024-02-28T11:00:00Z");
    EXPECT_EQUAL(end(QuotaPeriod::day, "2024-02-28T10:20:30Z"), "2024-02-29T00:00:00Z");
    EXPECT_EQUAL(end(QuotaPeriod::month, "2024-01-31T23:59:59Z"), "2024-02-01T00:00:00Z");
    EXPECT_EQUAL(end(QuotaPeriod::month, "2024-12-01"), "2025-01-01T00:00:00Z");
}

TEST(an_address_range_has_one_written_form) {
    EXPECT_EQUAL(address_block(" 192.0.2.1 ")->value, "192.0.2.1/32");
    EXPECT_EQUAL(address_block("192.0.2.255/25")->value, "192.0.2.128/25");
    EXPECT_EQUAL(address_block("::ffff:192.0.2.1/120")->value, "192.0.2.0/24");
    EXPECT_EQUAL(address_block("2001:0DB8:ffff::1/35")->value, "2001:db8:e000::/35");
    EXPECT_EQUAL(address_block("1.2.3.4/0")->value, "0.0.0.0/0");
    for (const char* text : {"", "1.2.3", "1.2.3.4/", "1.2.3.4/33", "1.2.3.4/-0", "01.2.3.4", "::/129", "a.example"}) {
        EXPECT(!address_block(text).ok());
    }
}

TEST(a_blocked_domain_has_one_written_form) {
    EXPECT_EQUAL(domain_block("*.Bad.Example.")->value, "bad.example");
    EXPECT_EQUAL(domain_block("bücher.example")->value, "xn--bcher-kva.example");
    for (const char* text : {"", ".", "*", "a..b", "a b", "https://a.example/", "a.example:80", "[::1]"}) {
        EXPECT(!domain_block(text).ok());
    }
}

TEST(a_subscriber_is_an_ipv4_address_or_an_ipv6_network) {
    EXPECT(subscriber_of("2001:db8::1") == subscriber_of("2001:db8::ffff:2"));
    EXPECT(subscriber_of("2001:db8::1") != subscriber_of("2001:db8:0:1::1"));
    EXPECT(subscriber_of("192.0.2.1") == subscriber_of("::ffff:192.0.2.1"));
    EXPECT(subscriber_of("::ffff:192.0.2.1") != subscriber_of("::ffff:192.0.2.2"));
}

TEST(stored_key_digests_and_block_ids_never_change) {
    EXPECT_EQUAL(to_hex(key_digest("1002a612b4")), "bd6661f5baf70e974c6266284488ff00");
    EXPECT_EQUAL(domain_block("bad.example")->id(), 4658392577938877);
}

}  // namespace shortlink
