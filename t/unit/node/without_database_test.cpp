#include <set>

#include "node/redirect_parts.hpp"
#include "service/visit/counting.hpp"
#include "store/state/state_file.hpp"
#include "test_loop.hpp"
#include "test_request.hpp"
#include "test_worker.hpp"
#include "unit.hpp"

namespace shortlink {
namespace {

// The truth about one link, held in memory.
class OriginInMemory final : public Origin {
public:
    void set_url(const std::string& url) {
        const std::lock_guard lock(mutex_);
        link_.url = url;
        log_.push_back({log_.back().position + 1, {{Change::Kind::edited, "default/abc"}}});
    }

    void block(const Block& block) {
        const std::lock_guard lock(mutex_);
        blocks_.push_back(block);
        log_.push_back({log_.back().position + 1, {{Change::Kind::access}}});
    }

    std::size_t uploaded_files() {
        const std::lock_guard lock(mutex_);
        return files_.size();
    }

    std::vector<LinkRead> lookup(std::span<const std::string> keys) override {
        const std::lock_guard lock(mutex_);
        const LinkRead found{Presence::found, encode_record(link_), log_.back().position};
        std::vector<LinkRead> reads;
        for (const std::string& key : keys) {
            reads.push_back(key == "default/abc" ? found : LinkRead{Presence::absent});
        }
        return reads;
    }

    Changes changes(const ChangesWanted& wanted) override {
        const std::lock_guard lock(mutex_);
        Changes found{.log = {.end = log_.back().position, .store_id = 1}, .blocks = {blocks_, {}}};
        const Position applied = wanted.log_after.value_or(LogPlace()).applied;
        std::copy_if(log_.begin(), log_.end(), std::back_inserter(found.log.entries),
                     [&](const LogEntry& entry) { return applied != 0 && entry.position > applied; });
        return found;
    }

    std::vector<ListedLink> scan(const ScanWanted& wanted) override {
        return wanted.after.empty() ? std::vector<ListedLink>{{"default/abc"}} : std::vector<ListedLink>();
    }

    Admitted admit(const Admission& /*admission*/) override { throw std::logic_error("the link needs no admission"); }

    std::vector<FileFate> upload(const ClickUpload& files) override {
        const std::lock_guard lock(mutex_);
        files_.insert(files.names.begin(), files.names.end());
        std::vector<FileFate> fates(files.names.size(), FileFate::stored);
        return fates;
    }

    std::string sealing_key() override { return SealOpener(1).public_key(); }

private:
    std::mutex mutex_;
    Link link_;
    std::vector<LogEntry> log_{{1, {}}};
    std::vector<Block> blocks_;
    std::set<std::string> files_;
};

// Does for a visit what nginx/visit/ does.
class EdgeWorker final : private Waiter {
public:
    explicit EdgeWorker(Origin& origin)
        : parts_(given.settings, zone, loop, threads_, origin, state_, [] { return false; }) {
        given.settings.origin.emplace();
        parts_.start();
    }
    EdgeWorker(const EdgeWorker&) = delete;
    EdgeWorker& operator=(const EdgeWorker&) = delete;
    ~EdgeWorker() {
        parts_.stop();
        threads_.stop(std::chrono::minutes(1));
    }

    // The Location, or the name of the error.
    std::string get(const std::string& code) {
        unit::TestRequest request;
        request.path = code;
        Visit& visit = visit_.emplace(request);
        loop.run_until([&] { return parts_.blocks.state() == BlocksState::level; });
        take_blocks(visit, {});
        Decision decision = decide_visit(visit, parts_.visit_context(current_instant(), current_precise_time()));
        if (std::holds_alternative<WaitForLink>(decision)) {
            EXPECT(parts_.resolver.look_up({visit.key, visit.hash}, *this));
            loop.run_until([&] { return visit.search.answer.has_value(); });
            decision = decide_visit(visit, parts_.visit_context(current_instant(), current_precise_time()));
        }
        if (const auto* problem = std::get_if<Problem>(&decision)) {
            return std::string(describe(problem->error).name);
        }
        visit.outcome = std::get<Redirect>(decision).outcome;
        count_visit(visit, zone.counters(), parts_.clicks, current_precise_time());
        return std::string(visit.target);
    }

    unit::TestWorker given;
    Zone zone{given.memory(), given.settings, 0};
    unit::TestLoop loop;

private:
    void on_answer(const Answer& answer) noexcept override { take_link(*visit_, answer); }

    Threads threads_;
    StateFile state_{given.settings};
    RedirectParts parts_;
    std::optional<Visit> visit_;
};

}  // namespace

TEST(a_worker_with_no_database_redirects_follows_edits_and_blocks_and_uploads_clicks) {
    OriginInMemory origin;
    origin.set_url("https://example.com/first");
    EdgeWorker worker(origin);
    EXPECT_EQUAL(worker.get("abc"), "https://example.com/first");
    EXPECT_EQUAL(worker.get("other"), "not_found");

    origin.set_url("https://example.com/second");
    worker.loop.run_until([&] { return worker.zone.freshness().cursor() == 3; });
    EXPECT_EQUAL(worker.get("abc"), "https://example.com/second");

    origin.block(*domain_block("example.com"));
    worker.loop.run_until([&] { return worker.zone.freshness().cursor() == 4; });
    EXPECT_EQUAL(worker.get("abc"), "forbidden");

    worker.loop.run_until([&] { return worker.zone.counters().total(Counter::clicks_stored) == 2; });
    EXPECT(origin.uploaded_files() > 0);
}

}  // namespace shortlink
