#include "core/availability.hpp"
#include "core/purge_rules.hpp"
#include "unit.hpp"

namespace shortlink {

TEST(a_link_lives_from_its_first_second_until_its_expiry) {
    Record record;
    record.starts_at = from_unix(100);
    record.expires_at = from_unix(200);
    EXPECT(availability_of(record, from_unix(99)) == Availability::not_started);
    EXPECT(availability_of(record, from_unix(100)) == Availability::live);
    EXPECT(availability_of(record, from_unix(199)) == Availability::live);
    EXPECT(availability_of(record, from_unix(200)) == Availability::expired);
}

TEST(a_browser_cache_ends_before_the_link_does) {
    Record record;
    record.expires_at = from_unix(10'000);
    EXPECT_EQUAL(browser_cache_time(record, from_unix(0)).count(), 3600);
    EXPECT_EQUAL(browser_cache_time(record, from_unix(9990)).count(), 9);
    EXPECT_EQUAL(browser_cache_time(record, from_unix(9999)).count(), 0);
    EXPECT_EQUAL(browser_cache_time(record, from_unix(10'005)).count(), 0);
}

TEST(only_an_expired_link_that_leads_nowhere_is_dead) {
    Link link;
    EXPECT(!is_dead_since(link, latest_time));
    link.expires_at = from_unix(100);
    EXPECT(!is_dead_since(link, from_unix(99)));
    EXPECT(is_dead_since(link, from_unix(100)));
    link.updated_at = from_unix(200);
    EXPECT(!is_dead_since(link, from_unix(199)) && is_dead_since(link, from_unix(200)));
    link.expired_url = "https://example.com/over";
    EXPECT(!is_dead_since(link, latest_time));
}

TEST(any_sign_of_life_keeps_a_link_from_being_idle) {
    const Time cutoff = from_unix(100);
    const Time later = from_unix(101);
    const auto is_idle_after = [&](auto change) {
        Link link;
        change(link);
        return is_idle_since(link, cutoff, cutoff);
    };
    EXPECT(is_idle_since({}, cutoff, cutoff));
    EXPECT(!is_idle_since({}, later, cutoff));
    EXPECT(!is_idle_after([&](Link& link) { link.updated_at = later; }));
    EXPECT(!is_idle_after([&](Link& link) { link.created_at = later; }));
    EXPECT(!is_idle_after([&](Link& link) { link.starts_at = later; }));
    EXPECT(!is_idle_after([&](Link& link) { link.expires_at = later; }));
    EXPECT(!is_idle_after([&](Link& link) { link.expired_url = "https://example.com/over"; }));
}

}  // namespace shortlink
