#include <atomic>
#include <latch>
#include <set>

#include "../store/stores.hpp"
#include "core/record.hpp"
#include "running_node.hpp"
#include "service/access.hpp"
#include "service/click_pipeline.hpp"
#include "service/committer.hpp"
#include "service/links.hpp"
#include "service/resolver.hpp"

namespace shortlink {
namespace {

class KeptAnswer final : public Waiter {
public:
    void on_answer(const Answer& answer) noexcept override {
        Record record;
        url = answer.kind == Answer::Kind::found && decode_record(answer.record, record) ? record.url : "none";
    }

    std::string url;
};

// What an API thread does with one link. Returns its code.
std::string create_and_edit(Node& node, int number) {
    const Scope scope{std::make_shared<Policy>(), "default", "https://s.example/", {}};
    const Caller admin{"admin", true};
    Links links(node, scope, admin);
    Draft draft;
    draft.link.url = concat("https://example.com/", number);
    draft.generator = static_cast<Generator>(number % 4);
    std::string code = links.create(draft)->link.code;
    EXPECT(!node.access->authenticate(concat("no-such-key-", number), concat("192.0.2.", number)));
    EXPECT(links.edit(code, [](Link& link) {
        link.url = "https://example.com/edited";
        return Refusal();
    }));
    return code;
}

}  // namespace

TEST(a_full_lane_refuses_work_and_takes_it_again_later) {
    Threads threads;
    Lane lane(threads, "test", {2, 5});
    std::latch gate(1);
    std::atomic<int> done = 0;
    const auto task = [&] {
        gate.wait();
        ++done;
    };
    EXPECT(lane.submit(task, 3) && lane.submit(task) && lane.submit(task) && !lane.submit(task));
    gate.count_down();
    while (!lane.submit(task, 5)) {
        std::this_thread::yield();
    }
    EXPECT(done >= 3);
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
                        running.node.committer->commit([&](Transaction& transaction) {
                            std::this_thread::sleep_for(std::chrono::milliseconds(20));
                            transaction.db.query(Sql(i == spoiler ? "SELECT * FROM no_such_table" : "SELECT 1"));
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
        Resolver resolver(node);
        std::array<KeptAnswer, count> answers;
        for (int i = 0; i < count; ++i) {
            EXPECT(node.api_lane.submit([&, i] {
                node.loop.post([&, i, key = link_key("default", create_and_edit(node, i))] {
                    EXPECT(resolver.look_up(node.zone.hashed(key), answers[i]));
                    node.clicks->record({current_precise_time(), key, "admin"});
                });
            }));
        }
        running.loop.run_until(
            [&] { return std::none_of(answers.begin(), answers.end(), [](auto& a) { return a.url.empty(); }); });
        for (const KeptAnswer& answer : answers) {
            EXPECT_EQUAL(answer.url, "https://example.com/edited");
        }
        const auto stored_clicks = [](Connection& db) {
            return db.query(Sql("SELECT SUM(clicks) FROM shortlink_totals")).at(0).integer();
        };
        running.loop.run_until([&] { return node.store.read(Purpose::general, stored_clicks) == count; });
        running.stop();
    });
}

}  // namespace shortlink
