#include "cache/rate_counters.hpp"

#include <thread>
#include <vector>

#include "unit.hpp"

namespace shortlink {
namespace {

using namespace std::chrono_literals;

struct RateFixture {
    std::vector<std::uint64_t> memory = std::vector<std::uint64_t>(4096);
    RateCounters counters{std::as_writable_bytes(std::span(memory))};
    Instant start{1000h};
};

}  // namespace

TEST(a_key_gets_its_events_and_then_waits_for_the_end_of_its_period) {
    RateFixture f;
    const Rate rate{3, 60s};
    for (int i = 0; i < 3; ++i) {
        EXPECT(f.counters.wait(7, rate, f.start) == 0s);
        EXPECT(f.counters.count(7, rate, f.start + i * 1s) == 0s);
    }
    EXPECT(f.counters.wait(7, rate, f.start + 10s) == 50s);
    EXPECT(f.counters.count(7, rate, f.start + 59'999ms) == 1s);
    EXPECT(f.counters.count(8, rate, f.start + 10s) == 0s);
    EXPECT(f.counters.count(7, rate, f.start + 60s) == 0s);
}

TEST(a_ban_lasts_its_time_and_asking_does_not_prolong_it) {
    RateFixture f;
    const Rate rate{1, 1s, 1h};
    EXPECT(f.counters.count(7, rate, f.start) == 0s);
    EXPECT(f.counters.count(7, rate, f.start) == 1h);
    f.counters.refund(7);
    EXPECT(f.counters.count(7, rate, f.start + 59min) == 1min);
    EXPECT(f.counters.count(7, rate, f.start + 1h) == 0s);
}

TEST(a_refund_frees_one_event_and_never_more_than_were_counted) {
    RateFixture f;
    const Rate rate{1, 60s};
    f.counters.refund(7);
    f.counters.count(7, rate, f.start);
    f.counters.refund(7);
    f.counters.refund(7);
    EXPECT(f.counters.count(7, rate, f.start) == 0s);
    EXPECT(f.counters.count(7, rate, f.start) == 60s);
}

TEST(millions_of_new_keys_are_let_in_and_push_out_neither_a_ban_nor_a_busy_key) {
    RateFixture f;
    const Rate rate{2, 24h, 1h};
    for (const std::uint64_t key : {7, 7, 7, 8, 8}) {
        f.counters.count(key, rate, f.start);
    }
    auto random = unit::seeded_random();
    for (int i = 0; i < 2'000'000; ++i) {
        EXPECT(f.counters.count(random(), rate, f.start) == 0s);
    }
    EXPECT(f.counters.wait(7, rate, f.start) == 1h);
    EXPECT(f.counters.wait(8, rate, f.start) == 24h);
}

TEST(threads_that_count_the_same_keys_get_exactly_the_limit_between_them) {
    RateFixture f;
    std::atomic<int> allowed = 0;
    const auto count_all = [&] {
        for (std::uint64_t i = 0; i < 64'000; ++i) {
            allowed += f.counters.count((i % 64) << 58U | 1U, {2000, 60s}, f.start) == 0s ? 1 : 0;
        }
    };
    std::array threads{std::thread(count_all), std::thread(count_all), std::thread(count_all)};
    for (std::thread& thread : threads) {
        thread.join();
    }
    EXPECT_EQUAL(allowed.load(), 64 * 2000);
}

}  // namespace shortlink
