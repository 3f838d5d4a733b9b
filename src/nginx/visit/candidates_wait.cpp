#include "nginx/visit/candidates_wait.hpp"

#include <deque>

#include "nginx/http/suspension.hpp"
#include "nginx/worker/worker.hpp"
#include "service/resolve/request_counters.hpp"

namespace shortlink {
namespace {

class CandidatesWait final : public Suspension {
public:
    CandidatesWait(NginxVisit& request, ngx_int_t (*go_on)(NginxVisit&))
        : Suspension(request.r), request_(request), go_on_(go_on) {}

    ngx_int_t start(const WaitForCandidates& wait, std::chrono::milliseconds timeout) {
        Node& node = this_worker->node;
        for (const std::string_view key : wait.keys) {
            Question& question = questions_.emplace_back(*this, questions_.size());
            question.bypasses_memory = wait.bypasses_memory;
            question.ignores_case = wait.ignores_case;
            if (!node.redirects.resolver.look_up(node.zone.hashed(key), question)) {
                unlink();
                node.zone.counters().add(Counter::overloads);
                return conclude(std::nullopt);
            }
        }
        return suspend(timeout);
    }

private:
    class Question final : public Waiter {
    public:
        Question(CandidatesWait& wait, std::size_t place) : wait_(wait), place_(place) {}

    private:
        void on_answer(const Answer& answer) noexcept override { wait_.take(place_, answer.presence); }

        CandidatesWait& wait_;
        std::size_t place_;
    };

    void take(std::size_t place, Presence presence) noexcept {
        present_[place] = presence == Presence::found;
        if (presence == Presence::unknown) {
            on_timeout();
        } else if (++answers_ == questions_.size()) {
            resume([&] { return conclude(present_); });
        }
    }

    ngx_int_t conclude(std::optional<Candidates> present) {
        take_candidates(request_.visit, present);
        count_lookup(this_worker->node.zone.counters(), request_.visit.source,
                     std::chrono::steady_clock::now() - started_);
        return go_on_(request_);
    }

    void on_timeout() noexcept override {
        resume([&] { return conclude(std::nullopt); });
    }

    void unlink() noexcept override {
        for (Question& question : questions_) {
            question.leave();
        }
    }

    NginxVisit& request_;
    ngx_int_t (*go_on_)(NginxVisit&);
    std::deque<Question> questions_;
    Candidates present_;
    std::size_t answers_ = 0;
    std::chrono::steady_clock::time_point started_ = std::chrono::steady_clock::now();
};

}  // namespace

ngx_int_t await_candidates(NginxVisit& request, const WaitForCandidates& wait, std::chrono::milliseconds timeout,
                           ngx_int_t (*go_on)(NginxVisit&)) {
    return pool_new<CandidatesWait>(request.r->pool, request, go_on).start(wait, timeout);
}

}  // namespace shortlink
