#include "core/base/log.hpp"

#include <cstdio>

#include "core/base/time.hpp"

namespace shortlink {
namespace {

void log_to_stderr(Severity /*severity*/, std::string_view message) noexcept {
    static_cast<void>(std::fprintf(stderr, "%.*s\n", static_cast<int>(message.size()), message.data()));
}

std::atomic<LogSink> log_sink{log_to_stderr};

}  // namespace

void set_log_sink(LogSink sink) { log_sink = sink; }

void log(Severity severity, std::string_view message) noexcept { log_sink.load()(severity, message); }

bool ThrottledLog::operator()(Severity severity, std::string_view message) noexcept {
    const std::int64_t now = current_instant().time_since_epoch().count();
    std::int64_t until = quiet_until_;
    if (now < until || !quiet_until_.compare_exchange_strong(until, now + 10'000)) {
        return false;
    }
    log(severity, message);
    return true;
}

}  // namespace shortlink
