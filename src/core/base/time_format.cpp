#include "core/base/time_format.hpp"

#include <date/date.h>

#include <sstream>

#include "core/text/text.hpp"

namespace shortlink {
namespace {

using TimeFields = date::fields<std::chrono::seconds>;

// How many bytes at the start of the text have the shape. Zero if none do, or if they end inside a number.
std::size_t length_of_shape(std::string_view text, std::string_view shape) {
    std::size_t length = 0;
    const auto next = [&] { return length < text.size() ? text[length] : '\0'; };
    for (const char wanted : shape) {
        const bool wants_digit = wanted == '0' || wanted == '?';
        if (wants_digit ? is_digit(next()) : wanted == 'a' ? is_letter(next()) : next() == wanted) {
            ++length;
        } else if (wanted != '?') {
            return 0;
        }
    }
    return is_digit(next()) ? 0 : length;
}

std::optional<TimeFields> take_time_fields(std::string_view& text, std::span<const TimeFormat> formats) {
    for (const TimeFormat& format : formats) {
        if (const std::size_t length = length_of_shape(text, format.shape); length > 0) {
            // Making a stream costs as much as reading from it, so each thread keeps one.
            thread_local std::istringstream in;
            in.clear();
            in.str(std::string(text.substr(0, length)));
            text.remove_prefix(length);
            TimeFields fields;
            return date::from_stream(in, format.pattern, fields).fail() ? std::nullopt : std::optional(fields);
        }
    }
    return std::nullopt;
}

}  // namespace

std::optional<std::chrono::local_days> take_date(std::string_view& text, std::span<const TimeFormat> formats) {
    const std::optional<TimeFields> fields = take_time_fields(text, formats);
    if (!fields || !fields->ymd.ok()) {
        return std::nullopt;
    }
    return std::chrono::local_days(date::local_days(fields->ymd).time_since_epoch());
}

std::optional<std::chrono::seconds> take_clock(std::string_view& text, std::span<const TimeFormat> formats) {
    using namespace std::chrono_literals;
    const std::optional<TimeFields> fields = take_time_fields(text, formats);
    // Second 60 is a leap second.
    if (!fields || fields->tod.hours() > 23h || fields->tod.minutes() > 59min || fields->tod.seconds() > 60s) {
        return std::nullopt;
    }
    return fields->tod.to_duration();
}

}  // namespace shortlink
