#include "core/base/time.hpp"

#include <date/date.h>

#include <algorithm>
#include <array>
#include <ctime>

#include "core/base/store_clock.hpp"
#include "core/base/time_format.hpp"
#include "core/text/text.hpp"

namespace shortlink {
namespace {

constexpr std::array rfc3339_dates{TimeFormat{"0000-00-00", "%F"}};
constexpr std::array rfc3339_clocks{TimeFormat{"00:00:00", "%T"}, TimeFormat{"00:00", "%R"}};
constexpr std::array rfc3339_offsets{TimeFormat{"00:00", "%R"}, TimeFormat{"0000", "%H%M"}, TimeFormat{"00", "%H"}};

// How far east of UTC.
std::optional<std::chrono::seconds> parse_offset(std::string_view text) {
    if (text == "Z" || text == "z") {
        return std::chrono::seconds(0);
    }
    // An unescaped plus arrives as a space from a query string.
    if (text.find_first_of("+- ") != 0) {
        return std::nullopt;
    }
    std::string_view rest = text.substr(1);
    const std::optional<std::chrono::seconds> offset = take_clock(rest, rfc3339_offsets);
    if (!offset || !rest.empty()) {
        return std::nullopt;
    }
    return text.starts_with('-') ? -*offset : *offset;
}

// Reads what follows the date, such as T12:00:00.5+03:00, as the time since that date's midnight in UTC.
std::optional<std::chrono::seconds> parse_time_of_day(std::string_view text) {
    if (text.find_first_of("Tt ") != 0) {
        return std::nullopt;
    }
    std::string_view rest = text.substr(1);
    const std::optional<std::chrono::seconds> clock = take_clock(rest, rfc3339_clocks);
    const bool has_seconds = text.size() - rest.size() == std::string_view("T00:00:00").size();
    if (has_seconds && rest.size() > 1 && rest[0] == '.' && is_digit(rest[1])) {
        rest = {std::find_if_not(rest.begin() + 1, rest.end(), is_digit), rest.end()};
    }
    const std::optional<std::chrono::seconds> offset = parse_offset(rest);
    return clock && offset ? std::optional(*clock - *offset) : std::nullopt;
}

}  // namespace

Time current_time() { return whole_seconds(current_precise_time()); }

PreciseTime current_precise_time() { return store_time_at(std::chrono::steady_clock::now(), machine_time()); }

PreciseTime machine_time() { return std::chrono::floor<std::chrono::microseconds>(std::chrono::system_clock::now()); }

Instant current_instant() { return std::chrono::floor<std::chrono::milliseconds>(std::chrono::steady_clock::now()); }

// Every link in a reply has two of these, and strftime does several times less work than date::format.
std::string format_time(Time time) {
    const std::time_t seconds = to_unix(time);
    std::tm parts{};
    gmtime_r(&seconds, &parts);
    std::array<char, 40> text{};
    return {text.data(), std::strftime(text.data(), text.size(), "%Y-%m-%dT%H:%M:%SZ", &parts)};
}

std::string format_time(Time time, const char* pattern) { return date::format(pattern, time); }

std::string format_time(PreciseTime time, const char* pattern) { return date::format(pattern, time); }

std::optional<Time> parse_time(std::string_view text) {
    const std::optional<std::chrono::local_days> day = take_date(text, rfc3339_dates);
    const std::optional<std::chrono::seconds> clock = text.empty() ? std::chrono::seconds(0) : parse_time_of_day(text);
    if (!day || !clock) {
        return std::nullopt;
    }
    const Time time(day->time_since_epoch() + *clock);
    return time >= Time() && time <= latest_time ? std::optional(time) : std::nullopt;
}

}  // namespace shortlink
