#include "running_node.hpp"
#include "service/visit/counting.hpp"
#include "test_request.hpp"

namespace shortlink {

TEST(a_node_with_no_origin_answers_at_once_and_starts_no_thread_and_writes_no_file) {
    const auto count_threads = [] { return std::distance(std::filesystem::directory_iterator("/proc/self/task"), {}); };
    const auto threads_before = count_threads();
    unit::RunningNode running({});
    RedirectParts& parts = running.node.redirects;

    unit::TestRequest request;
    request.path = "abc";
    Visit visit(request);
    const Decision decision = decide_visit(visit, parts.visit_context(current_instant(), current_precise_time()));
    EXPECT(std::get<Problem>(decision).error == Error::not_found);
    parts.clicks.record({current_precise_time(), "default/abc"});

    EXPECT_EQUAL(count_threads(), threads_before);
    running.stop();
    EXPECT_EQUAL(running.node.zone.counters().total(Counter::clicks_dropped_buffer_full), 0U);
    EXPECT(std::filesystem::is_empty(running.worker.settings.state_path));
}

}  // namespace shortlink
