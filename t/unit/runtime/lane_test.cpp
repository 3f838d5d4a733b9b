#include "runtime/lane.hpp"

#include <future>
#include <stdexcept>
#include <string>

#include "unit.hpp"

namespace shortlink {

TEST(a_thread_that_throws_starts_again) {
    Threads threads;
    std::promise<int> ended;
    int runs = 0;
    threads.start("test",
                  [&] { ++runs == 1 ? throw std::runtime_error("the first run fails") : ended.set_value(runs); });
    EXPECT_EQUAL(ended.get_future().get(), 2);
    EXPECT(threads.stop(std::chrono::minutes(1)));
}

TEST(parties_take_turns_and_none_fills_the_lane) {
    Threads threads;
    Lane lane(threads, "test", {.threads = 1, .capacity = 10, .capacity_of_party = 4});
    std::promise<void> go;
    std::promise<void> done;
    std::string order;
    EXPECT(lane.submit([&] { go.get_future().wait(); }));
    for (const char party : std::string("aaaabb")) {
        const auto task = [&, party] {
            order += party;
            if (order.size() == 6) {
                done.set_value();
            }
        };
        EXPECT(lane.submit(task, static_cast<Lane::PartyId>(party)));
    }
    EXPECT(!lane.submit([] {}, 'a'));
    go.set_value();
    done.get_future().wait();
    EXPECT_EQUAL(order, "ababaa");
    lane.close();
    EXPECT(threads.stop(std::chrono::minutes(1)));
}

}  // namespace shortlink
