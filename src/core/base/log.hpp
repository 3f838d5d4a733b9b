// The error log, for code that knows nothing of nginx. Any thread, once the sink is set.
#pragma once

#include <atomic>
#include <cstdint>
#include <string_view>

namespace shortlink {

enum class Severity { error, warning, notice, info };

using LogSink = void (*)(Severity, std::string_view) noexcept;

// Without a sink, messages go to standard error.
void set_log_sink(LogSink sink);
void log(Severity severity, std::string_view message) noexcept;

// Lets one message through every ten seconds, so that an outage does not fill the disk.
class ThrottledLog {
public:
    // False if the message was held back.
    bool operator()(Severity severity, std::string_view message) noexcept;

private:
    std::atomic<std::int64_t> quiet_until_{0};
};

}  // namespace shortlink
