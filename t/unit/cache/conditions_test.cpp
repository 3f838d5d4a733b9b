#include <array>
#include <string>
#include <vector>

#include "cache/condition_table.hpp"
#include "core/text/text.hpp"
#include "unit.hpp"

namespace shortlink {
namespace {

using namespace std::chrono_literals;

std::vector<std::string> condition_lines;

struct ConditionFixture {
    ConditionFixture() {
        condition_lines.clear();
        set_log_sink([](Severity, std::string_view line) noexcept { condition_lines.emplace_back(line); });
    }

    alignas(64) std::array<std::byte, Conditions::memory_size> memory{};
    Conditions conditions{memory};
    Instant start{1000h};
};

}  // namespace

TEST(a_condition_is_logged_at_its_start_summed_up_and_logged_at_its_end) {
    ConditionFixture node;
    for (auto time = 0s; time <= 25s; ++time) {
        node.conditions.raise(Condition::clicks_dropped, "no room", 100, node.start + time);
        node.conditions.clear_lapsed(node.start + time);
    }
    EXPECT(node.conditions.holds(Condition::clicks_dropped));
    node.conditions.clear_lapsed(node.start + 30s);
    EXPECT(!node.conditions.holds(Condition::clicks_dropped));
    EXPECT_EQUAL(join(condition_lines, "\n"),
                 "clicks are being dropped: no room\n"
                 "still (10 s, 1100 clicks lost): clicks are being dropped: no room\n"
                 "still (20 s, 2100 clicks lost): clicks are being dropped: no room\n"
                 "no more clicks are dropped (after 25 s, 2600 clicks lost)");
}

TEST(an_outage_of_an_hour_takes_a_dozen_lines) {
    ConditionFixture node;
    for (auto time = 0ms; time < 1h; time += 100ms) {
        node.conditions.raise(Condition::store_down, "refused", 1, node.start + time);
    }
    EXPECT_EQUAL(condition_lines.size(), 12U);
}

TEST(a_condition_that_comes_and_goes_with_each_poll_takes_two_lines_a_second) {
    ConditionFixture node;
    for (auto time = 0ms; time < 10s; time += 200ms) {
        node.conditions.raise(Condition::store_down, "refused", 1, node.start + time);
        EXPECT(node.conditions.holds(Condition::store_down));
        node.conditions.clear(Condition::store_down, node.start + time + 100ms);
    }
    EXPECT(condition_lines.size() <= 20);
    EXPECT(condition_lines.back().starts_with("the store answers again"));
}

}  // namespace shortlink
