#include "nginx/http/suspension.hpp"

#include <atomic>
#include <memory>

#include "api/http/protocol.hpp"
#include "nginx/worker/worker.hpp"

namespace shortlink {
namespace {

// How often a waiting request looks whether the store has been found unreachable meanwhile.
constexpr std::chrono::milliseconds outage_check{500};

class JobWait final : public Suspension {
public:
    JobWait(ngx_http_request_t* r, Job job)
        : Suspension(r),
          job_(std::make_shared<const Job>(std::move(job))),
          deadline_(loop_instant() + job_->timeout),
          ticket_(std::make_shared<Ticket>(this)) {}
    JobWait(const JobWait&) = delete;
    JobWait& operator=(const JobWait&) = delete;
    ~JobWait() { unlink(); }

    ngx_int_t start(Lane& lane) {
        auto task = [ticket = ticket_, job = std::weak_ptr(job_), &loop = this_worker->loop] {
            if (const std::shared_ptr<const Job> wanted = *ticket != nullptr ? job.lock() : nullptr) {
                loop.post([ticket, next = run_work(*wanted)] {
                    if (JobWait* wait = *ticket) {
                        wait->resume([&] { return next(wait->request()); });
                    }
                });
            }
        };
        if (!lane.submit(std::move(task), job_->party)) {
            this_worker->node.zone.counters().add(Counter::overloads);
            return job_->refuse(request(), {Error::unavailable, "too many requests are waiting"});
        }
        return suspend(std::min(outage_check, job_->timeout));
    }

private:
    // Null once the request has ended. Threads only test it; the event loop follows it.
    using Ticket = std::atomic<JobWait*>;

    static Continuation run_work(const Job& job) {
        try {
            return job.work();
        } catch (const std::exception& fault) {
            return [refuse = job.refuse, problem = problem_of_fault(fault),
                    cause = std::string(fault.what())](ngx_http_request_t* r) {
                // What an outage causes is summed up elsewhere.
                const ngx_uint_t level = problem.error == Error::internal ? NGX_LOG_ERR : NGX_LOG_INFO;
                ngx_log_error(level, r->connection->log, 0, "shortlink: %s", cause.c_str());
                return refuse(r, problem);
            };
        }
    }

    void give_up(const char* cause) noexcept {
        resume([&] { return job_->refuse(request(), {Error::unavailable, cause}); });
    }

    void on_timeout() noexcept override {
        if (!job_->outlasts_outage && this_worker->node.zone.freshness().store_is_down()) {
            give_up("the store is unavailable");
        } else if (loop_instant() >= deadline_) {
            give_up("the request took too long");
        } else {
            extend(outage_check);
        }
    }

    void unlink() noexcept override { *ticket_ = nullptr; }

    // The queue does not own it, so a request that ends leaves nothing large there.
    std::shared_ptr<const Job> job_;
    Instant deadline_;
    std::shared_ptr<Ticket> ticket_;
};

}  // namespace

Suspension::Suspension(ngx_http_request_t* r) : request_(r), cleanup_(checked(ngx_http_cleanup_add(r, 0))) {
    timer_.handler = [](ngx_event_t* event) noexcept { static_cast<Suspension*>(event->data)->on_timeout(); };
    timer_.data = this;
    timer_.log = r->connection->log;
    cleanup_->data = this;
}

ngx_int_t Suspension::suspend(std::chrono::milliseconds timeout) {
    cleanup_->handler = [](void* self) noexcept { static_cast<Suspension*>(self)->end_wait(); };
    extend(timeout);
    request_->read_event_handler = ngx_http_test_reading;
    request_->write_event_handler = ngx_http_request_empty_handler;
    ++request_->main->count;
    return NGX_DONE;
}

void Suspension::extend(std::chrono::milliseconds timeout) {
    ngx_add_timer(&timer_, static_cast<ngx_msec_t>(timeout.count()));
}

void Suspension::end_wait() noexcept {
    cleanup_->handler = nullptr;
    if (timer_.timer_set) {
        ngx_del_timer(&timer_);
    }
    unlink();
}

ngx_int_t run_job(ngx_http_request_t* r, Lane& lane, Job job) {
    return pool_new<JobWait>(r->pool, r, std::move(job)).start(lane);
}

}  // namespace shortlink
