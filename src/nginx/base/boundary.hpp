// Where exceptions stop: every function that nginx calls goes through here. Event loop only.
#pragma once

#include <exception>

#include "nginx/base/ngx.hpp"

namespace shortlink {

template <typename Outcome, typename Body>
Outcome guarded(ngx_log_t* log, Outcome on_fault, Body body) noexcept {
    try {
        return body();
    } catch (const std::exception& error) {
        ngx_log_error(NGX_LOG_ALERT, log, 0, "shortlink: %s", error.what());
    } catch (...) {
        ngx_log_error(NGX_LOG_ALERT, log, 0, "shortlink: unknown exception");
    }
    return on_fault;
}

template <typename Body>
void guarded(ngx_log_t* log, Body body) noexcept {
    guarded(log, false, [&] {
        body();
        return true;
    });
}

// For a step that returns what a content handler returns.
template <typename Step>
ngx_int_t guarded_step(ngx_http_request_t* r, Step step) noexcept {
    return guarded<ngx_int_t>(r->connection->log, NGX_HTTP_INTERNAL_SERVER_ERROR, step);
}

}  // namespace shortlink
