#include "service/analytics/calendar.hpp"

#include "core/text/text.hpp"
#include "unit.hpp"

namespace shortlink {
namespace {

// The interval that holds the time, and how many minutes it has.
std::string interval_around(const std::string& zone, Interval interval, std::string_view time) {
    const Calendar calendar = Calendar::of_zone(zone).value();
    const Time start = calendar.start_of(interval, parse_time(time).value());
    return concat(calendar.format(start), " ",
                  (calendar.start_after(interval, start) - start) / std::chrono::minutes(1));
}

}  // namespace

TEST(a_day_is_as_long_as_the_clocks_of_its_zone_make_it) {
    using enum Interval;
    EXPECT_EQUAL(interval_around("", day, "2025-03-30T23:59:59Z"), "2025-03-30T00:00:00Z 1440");
    EXPECT_EQUAL(interval_around("Europe/Berlin", day, "2025-03-30T12:00:00Z"), "2025-03-30T00:00:00+01:00 1380");
    EXPECT_EQUAL(interval_around("America/New_York", day, "2025-11-03T04:59:00Z"), "2025-11-02T00:00:00-04:00 1500");
    EXPECT_EQUAL(interval_around("Asia/Kathmandu", day, "2025-01-01T18:15:00Z"), "2025-01-02T00:00:00+05:45 1440");
    EXPECT_EQUAL(interval_around("America/Santiago", day, "2025-09-07T12:00:00Z"), "2025-09-07T01:00:00-03:00 1380");
    EXPECT_EQUAL(interval_around("America/Havana", day, "2025-11-02T05:30:00Z"), "2025-11-02T00:00:00-04:00 1500");
    // Samoa skipped 30 December 2011.
    EXPECT_EQUAL(interval_around("Pacific/Apia", day, "2011-12-29T12:00:00Z"), "2011-12-29T00:00:00-10:00 1440");
}

TEST(hours_weeks_and_months_follow_the_zone) {
    using enum Interval;
    EXPECT_EQUAL(interval_around("Asia/Kolkata", hour, "2025-01-01T00:29:59Z"), "2025-01-01T05:00:00+05:30 60");
    EXPECT_EQUAL(interval_around("Europe/Berlin", hour, "2025-10-26T01:30:00Z"), "2025-10-26T02:00:00+01:00 60");
    EXPECT_EQUAL(interval_around("Australia/Lord_Howe", hour, "2025-10-04T15:45:00Z"), "2025-10-05T02:30:00+11:00 30");
    EXPECT_EQUAL(interval_around("Australia/Lord_Howe", hour, "2025-04-05T15:15:00Z"), "2025-04-06T01:30:00+10:30 30");
    EXPECT_EQUAL(interval_around("Europe/Berlin", week, "2025-03-30T21:59:00Z"), "2025-03-24T00:00:00+01:00 10020");
    EXPECT_EQUAL(interval_around("Asia/Tokyo", month, "2024-01-31T15:00:00Z"), "2024-02-01T00:00:00+09:00 41760");
}

TEST(only_names_of_zones_are_taken) {
    for (const char* name : {"Mars/Olympus", "../../etc/passwd", "Europe", "+02:00", "tzdata.zi", "leapseconds"}) {
        EXPECT(!Calendar::of_zone(name));
    }
    EXPECT_EQUAL(Calendar::of_zone("Etc/GMT 5").value().name(), "Etc/GMT+5");
}

}  // namespace shortlink
