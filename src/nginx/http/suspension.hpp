// Keeps a request waiting for Redis, the store or a pool thread. Event loop only.
//
// The work lives on the heap, owns copies of its inputs, and never points to the request. What waits lives in
// the request's pool, and unlinks itself when the request ends, however that comes about.
#pragma once

#include <chrono>
#include <functional>

#include "core/base/problem.hpp"
#include "nginx/base/boundary.hpp"
#include "runtime/lane.hpp"

namespace shortlink {

class Suspension {
public:
    Suspension(const Suspension&) = delete;
    Suspension& operator=(const Suspension&) = delete;

protected:
    explicit Suspension(ngx_http_request_t* r);
    ~Suspension() = default;

    // The handler returns what this returns. Until the request resumes, the timer also holds up a graceful exit.
    ngx_int_t suspend(std::chrono::milliseconds timeout);
    void extend(std::chrono::milliseconds timeout);

    // Goes on with `step`, which returns what a content handler returns, or NGX_DECLINED to leave the request to the
    // next phase handler. This object may be gone afterwards.
    template <typename Step>
    void resume(Step step) noexcept {
        ngx_connection_t* connection = request_->connection;
        ngx_http_request_t* r = request_;
        end_wait();
        // After an abort, nginx has handed the request to post_action, which ends it.
        if (r->post_action && !began_in_post_action_) {
            return;
        }
        ngx_http_set_log_request(connection->log, r);
        r->read_event_handler = ngx_http_block_reading;
        if (const ngx_int_t status = guarded_step(r, step); status != NGX_DECLINED) {
            ngx_http_finalize_request(r, status);
        } else {
            // ngx_http_finalize_request() would drop the location's content handler.
            ++r->phase_handler;
            r->write_event_handler = ngx_http_core_run_phases;
            ngx_http_core_run_phases(r);
        }
        ngx_http_run_posted_requests(connection);
    }

    virtual void on_timeout() noexcept = 0;
    // Makes sure that nothing resumes the request from now on.
    virtual void unlink() noexcept = 0;

    ngx_http_request_t* request() const { return request_; }

private:
    void end_wait() noexcept;

    ngx_http_request_t* request_;
    ngx_event_t timer_{};
    ngx_http_cleanup_t* cleanup_;
    bool began_in_post_action_ = request_->post_action != 0;
};

// Runs on the event loop, and returns what a content handler returns.
using Continuation = std::function<ngx_int_t(ngx_http_request_t*)>;

struct Job {
    // On a thread of the lane, so it must not touch the request. Skipped if the request has ended by then.
    std::function<Continuation()> work;
    // On the event loop, in place of the continuation: the lane is full, the work threw, or the time is up.
    std::function<ngx_int_t(ngx_http_request_t*, const Problem&)> refuse;
    std::chrono::milliseconds timeout;
    Lane::PartyId party = 0;
    bool outlasts_outage = false;  // Otherwise it is given up once the store counts as down.
};

// The handler returns what this returns.
ngx_int_t run_job(ngx_http_request_t* r, Lane& lane, Job job);

}  // namespace shortlink
