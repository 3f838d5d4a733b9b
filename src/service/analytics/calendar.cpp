#include "service/analytics/calendar.hpp"

#include <date/tz.h>

#include <algorithm>
#include <array>
#include <stdexcept>

#include "core/text/text.hpp"

namespace shortlink {
namespace {

struct IntervalRow {
    std::string_view name;
    std::chrono::hours usual_length;
    std::chrono::minutes step_to_next;  // No interval is shorter, however the clocks change.
};

// In the order of Interval.
constexpr std::array interval_table{
    IntervalRow{"hour", std::chrono::hours(1), std::chrono::minutes(30)},
    IntervalRow{"day", std::chrono::days(1), std::chrono::hours(13)},
    IntervalRow{"week", std::chrono::days(7), std::chrono::days(4)},
    IntervalRow{"month", std::chrono::days(30), std::chrono::days(16)},
};

const IntervalRow& row_of(Interval interval) { return interval_table.at(static_cast<std::size_t>(interval)); }

}  // namespace

std::optional<Interval> parse_interval(std::string_view name) {
    const auto* row = std::ranges::find(interval_table, name, &IntervalRow::name);
    return row == interval_table.end() ? std::nullopt
                                       : std::optional(static_cast<Interval>(row - interval_table.begin()));
}

std::string_view name_of(Interval interval) { return row_of(interval).name; }

std::chrono::seconds usual_length(Interval interval) { return row_of(interval).usual_length; }

std::optional<Calendar> Calendar::of_zone(const std::string& name) {
    Calendar calendar;
    if (name.empty()) {
        return calendar;
    }
    // The plus of Etc/GMT+5 arrives as a space unless it is escaped.
    std::string with_plus = name;
    std::ranges::replace(with_plus, ' ', '+');
    try {
        calendar.zone_ = date::locate_zone(with_plus);
        // The zone's file is read only now, and its folder holds other files too.
        calendar.offset_at(Time());
        return calendar;
    } catch (const std::runtime_error&) {
        return std::nullopt;
    }
}

std::string Calendar::name() const { return zone_ == nullptr ? "UTC" : zone_->name(); }

std::chrono::seconds Calendar::offset_at(Time time) const {
    return zone_ == nullptr ? std::chrono::seconds(0) : zone_->get_info(time).offset;
}

std::chrono::sys_days Calendar::date_of(Time time) const {
    return std::chrono::floor<std::chrono::days>(time + offset_at(time));
}

Time Calendar::start_of_date(std::chrono::sys_days date) const {
    const date::local_seconds midnight(date.time_since_epoch());
    return zone_ == nullptr ? Time(date) : zone_->to_sys(midnight, date::choose::earliest);
}

Time Calendar::start_of(Interval interval, Time time) const {
    using namespace std::chrono;
    const sys_days date = date_of(time);
    switch (interval) {
        case Interval::day: return start_of_date(date);
        case Interval::week: return start_of_date(date - (weekday(date) - Monday));
        case Interval::month: return start_of_date(year_month_day(date).year() / year_month_day(date).month() / 1);
        case Interval::hour: break;
    }
    const seconds offset = offset_at(time);
    const Time start = floor<hours>(time + offset) - offset;
    // Where the clocks change by half an hour, an hour starts with the change.
    return offset_at(start) == offset ? start : zone_->get_info(time).begin;
}

Time Calendar::start_after(Interval interval, Time start) const {
    Time next = start;
    for (Time later = start; next <= start;) {
        later += row_of(interval).step_to_next;
        next = start_of(interval, later);
    }
    return next;
}

std::string Calendar::format(Time time) const {
    const auto offset = std::chrono::floor<std::chrono::minutes>(offset_at(time));
    std::string text = format_time(std::min(time + offset, latest_time));
    if (offset != std::chrono::minutes(0)) {
        text.pop_back();
        text += concat(offset.count() < 0 ? "-" : "+", format_time(Time(std::chrono::abs(offset)), "%R"));
    }
    return text;
}

}  // namespace shortlink
