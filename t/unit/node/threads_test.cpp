#include <atomic>
#include <latch>
#include <set>

#include "../store/stores.hpp"
#include "core/link/record.hpp"
#include "core/text/text.hpp"
#include "running_node.hpp"
#include "service/access/authenticator.hpp"
#include "service/clicks/click_pipeline.hpp"
#include "service/commit/committer.hpp"
#include "service/links/links.hpp"
#include "service/resolve/resolver.hpp"
#include "store/statistics/reports.hpp"

namespace shortlink {
namespace {

class KeptAnswer final : public Waiter {
public:
    void on_answer(const Answer& answer) noexcept override {
        Record record;
        url = answer.presence == Presence::found && decode_record(answer.record, record) ? record.url : "none";
    }

    std::string url;
};

// What an API thread does with one link. Returns its code.
std::string create_and_edit(Node& node, int number) {
    const Scope scope{std::make_shared<Policy>(), "default", "https://s.example/", {}};
    const Caller admin{"admin", true};
    Links links = node.api->links(scope, admin);
    Draft draft;
    draft.link.url = concat("https://example.com/", number);
    draft.generator = static_cast<Generator>(number % 4);
    std::string code = links.create(draft)->link.code;
    EXPECT(!node.database->authenticator.authenticate(concat("no-such-key-", number), concat("192.0.2.", number)).ok());
    EXPECT(links
               .edit(code,
                     [](Link& link) {
                         link.url = "https://example.com/edited";
                         return Refusal();
                     })
               .ok());
    return code;
}

}  // namespace

TEST(a_full_lane_refuses_work_and_takes_it_again_later) {
    Threads threads;
    Lane lane(threads, "test", {2, 3});
    std::latch gate(1);
    std::atomic<int> done = 0;
    const auto task = [&] {
        gate.wait();
        ++done;
    };
    EXPECT(lane.submit(task) && lane.submit(task) && lane.submit(task) && !lane.submit(task));
    gate.count_down();
    while (!lane.submit(task)) {
        std::this_thread::yield();
    }
    EXPECT(done >= 1);
    lane.close();
    EXPECT(threads.stop(std::chrono::minutes(1)) && !lane.submit(task));
}

TEST(writes_that_wait_share_a_commit_and_a_failing_one_fails_alone) {
    unit::with_each_store([](const StoreSettings& store) {
        unit::RunningNode running(store);
        std::atomic<int> failures = 0;
        std::array<Position, 16> positions{};
        std::vector<std::jthread> writers;
        const auto write_all = [&](std::size_t spoiler) {
            for (std::size_t i = 0; i < positions.size(); ++i) {
                writers.emplace_back([&, i, spoiler] {
                    try {
                        running.node.database->committer.commit([&](Transaction& transaction) {
                            std::this_thread::sleep_for(std::chrono::milliseconds(20));
                            transaction.db.query(Sql(i == spoiler ? "SELECT no_such_column" : "SELECT 1"));
                            positions[i] = transaction.position();
                        });
                    } catch (const StoreError&) {
                        ++failures;
                    }
                });
            }
            writers.clear();
        };
        write_all(positions.size());
        EXPECT(failures == 0 && std::set(positions.begin(), positions.end()).size() < positions.size());
        write_all(7);
        EXPECT_EQUAL(failures.load(), 1);
        running.stop();
    });
}

TEST(many_threads_create_edit_resolve_and_count_at_once) {
    unit::with_each_store([](const StoreSettings& store) {
        constexpr int count = 100;
        unit::RunningNode running(store);
        Node& node = running.node;
        std::array<KeptAnswer, count> answers;
        for (int i = 0; i < count; ++i) {
            EXPECT(node.database->api_lane.submit([&, i] {
                node.loop.post([&, i, key = link_key("default", create_and_edit(node, i))] {
                    EXPECT(node.redirects.resolver.look_up(node.zone.hashed(key), answers[i]));
                    node.redirects.clicks.record({current_precise_time(), key, "admin"});
                });
            }));
        }
        running.loop.run_until(
            [&] { return std::none_of(answers.begin(), answers.end(), [](auto& a) { return a.url.empty(); }); });
        for (const KeptAnswer& answer : answers) {
            EXPECT_EQUAL(answer.url, "https://example.com/edited");
        }
        const auto stored_clicks = [](Connection& db) {
            return load_selection_summary(db, "default", {Selection()}, Time(), latest_time).total().clicks;
        };
        running.loop.run_until([&] { return node.database->store.run(Purpose::general, stored_clicks) == count; });
        running.stop();
    });
}

}  // namespace shortlink
