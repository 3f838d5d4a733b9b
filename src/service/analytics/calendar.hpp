// Hours, days, weeks and months as the people of one time zone count them, by the system's zone data. Any thread.
#pragma once

#include <chrono>
#include <optional>
#include <string>
#include <string_view>

#include "core/base/time.hpp"

namespace date {
class time_zone;
}

namespace shortlink {

// A week starts on Monday.
enum class Interval { hour, day, week, month };

std::optional<Interval> parse_interval(std::string_view name);
std::string_view name_of(Interval interval);
std::chrono::seconds usual_length(Interval interval);

class Calendar {
public:
    // UTC, which needs no zone data.
    Calendar() = default;
    // UTC for an empty name, and nothing for one that the zone data lack.
    static std::optional<Calendar> of_zone(const std::string& name);

    std::string name() const;

    // The start of the interval that holds `time`.
    Time start_of(Interval interval, Time time) const;
    // The start of the one after that which starts at `start`.
    Time start_after(Interval interval, Time start) const;

    std::chrono::sys_days date_of(Time time) const;
    // Its first moment, which is not midnight where the clocks skip that.
    Time start_of_date(std::chrono::sys_days date) const;

    // RFC 3339, with the zone's offset at that time.
    std::string format(Time time) const;

private:
    std::chrono::seconds offset_at(Time time) const;

    const date::time_zone* zone_ = nullptr;
};

}  // namespace shortlink
