// Wall-clock and monotonic time, and their written forms. Any thread.
#pragma once

#include <chrono>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

namespace shortlink {

using Time = std::chrono::sys_seconds;
using PreciseTime = std::chrono::sys_time<std::chrono::microseconds>;

// The monotonic clock, which all processes of a machine share. nginx's ngx_current_msec reads the same.
using Instant = std::chrono::time_point<std::chrono::steady_clock, std::chrono::milliseconds>;

// On a node, these two follow the store's clock. See core/base/store_clock.hpp.
Time current_time();
PreciseTime current_precise_time();

// This machine's own date, which may be wrong.
PreciseTime machine_time();
Instant current_instant();

constexpr std::int64_t to_unix(Time time) { return time.time_since_epoch().count(); }
constexpr Time from_unix(std::int64_t seconds) { return Time(std::chrono::seconds(seconds)); }
constexpr Time whole_seconds(PreciseTime time) { return std::chrono::floor<std::chrono::seconds>(time); }

// The last second that RFC 3339 can write.
inline constexpr Time latest_time = from_unix(253402300799);

// RFC 3339 in UTC: 2031-01-01T09:00:00Z.
std::string format_time(Time time);

// In UTC, by a pattern of date::format such as "%F %T". For a PreciseTime, %T and %S have six decimals.
std::string format_time(Time time, const char* pattern);
std::string format_time(PreciseTime time, const char* pattern);

// RFC 3339 with any offset, or a plain date, which means midnight UTC. Years from 1970 to 9999.
std::optional<Time> parse_time(std::string_view text);

}  // namespace shortlink
