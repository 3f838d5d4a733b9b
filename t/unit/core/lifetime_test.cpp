#include "core/link/availability.hpp"
#include "core/link/purge_rules.hpp"
#include "unit.hpp"

namespace shortlink {

TEST(a_link_lives_from_its_first_second_until_its_expiry) {
    Record record;
    record.starts_at = from_unix(100);
    record.expires_at = from_unix(200);
    EXPECT(availability_of(record, from_unix(99)) == Availability::scheduled);
    EXPECT(availability_of(record, from_unix(100)) == Availability::live);
    EXPECT(availability_of(record, from_unix(199)) == Availability::live);
    EXPECT(availability_of(record, from_unix(200)) == Availability::expired);
}

TEST(a_block_or_a_quota_shows_only_on_a_link_that_would_be_live) {
    Record record;
    EXPECT_EQUAL(name_of(availability_of(record, {}, {.is_over_quota = true})), "over_quota");
    EXPECT_EQUAL(name_of(availability_of(record, {}, {true, true})), "blocked");
    record.used_up = true;
    EXPECT_EQUAL(name_of(availability_of(record, {}, {true, true})), "used_up");
    record.state = LinkState::disabled;
    EXPECT_EQUAL(name_of(availability_of(record, {}, {true, true})), "disabled");
    record.state = LinkState::deleted;
    EXPECT_EQUAL(name_of(availability_of(record, {}, {true, true})), "deleted");
}

TEST(a_browser_cache_ends_before_the_link_does) {
    Record record;
    record.expires_at = from_unix(10'000);
    EXPECT_EQUAL(browser_cache_time(record, from_unix(0)).count(), 3600);
    EXPECT_EQUAL(browser_cache_time(record, from_unix(9990)).count(), 9);
    EXPECT_EQUAL(browser_cache_time(record, from_unix(9999)).count(), 0);
    EXPECT_EQUAL(browser_cache_time(record, from_unix(10'005)).count(), 0);
}

TEST(an_expired_link_ages_from_its_expiry_or_last_edit_unless_it_still_redirects) {
    Link link;
    EXPECT(!dies_at_expiry(link));
    link.expires_at = from_unix(100);
    EXPECT(dies_at_expiry(link) && lapsed_at(link) == from_unix(100));
    link.updated_at = from_unix(200);
    EXPECT(lapsed_at(link) == from_unix(200));
    link.expired_url = "https://example.com/over";
    EXPECT(!dies_at_expiry(link));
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
