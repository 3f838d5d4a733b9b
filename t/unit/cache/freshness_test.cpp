#include "cache/freshness.hpp"

#include "test_worker.hpp"
#include "unit.hpp"

namespace shortlink {

TEST(cached_links_are_served_while_a_new_worker_connects_though_an_older_poll_ends_meanwhile) {
    using std::chrono::milliseconds;
    const unit::TestWorker given;
    Zone zone(given.memory(), given.settings, 0);
    Freshness& freshness = zone.freshness();
    freshness.extend_replay(1);
    const Instant start = current_instant() + std::chrono::hours(1);

    freshness.note_attempt(start);
    freshness.note_attempt(start + milliseconds(100));
    freshness.note_poll(Contact::following, start);
    EXPECT(freshness.judge(0, 1, start + milliseconds(1500)) == Trust::stale);

    // With no poll under way, it is the node that has stood still.
    freshness.note_poll(Contact::following, start + milliseconds(100));
    EXPECT(freshness.judge(0, 1, start + milliseconds(1500)) == Trust::unverified);
}

TEST(a_node_with_redis_vouches_for_no_edit_until_it_has_replayed_the_past_ones) {
    unit::TestWorker given;
    given.settings.redis.emplace();
    Zone zone(given.memory(), given.settings, 0);
    Freshness& freshness = zone.freshness();
    freshness.start_at(7);
    freshness.extend_replay(7);
    EXPECT(freshness.durable_cursor() == 0);
    freshness.end_replay();
    EXPECT(freshness.durable_cursor() == 7);
}

}  // namespace shortlink
