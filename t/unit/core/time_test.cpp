#include "core/base/time.hpp"

#include "unit.hpp"

namespace shortlink {

TEST(times_come_in_with_any_offset_or_as_a_date) {
    for (const char* text : {"2031-01-01T12:00:00+03:00", "2031-01-01t09:00:00z", "2031-01-01 09:00:00.999Z",
                             "2030-12-31T23:30:00-09:30", "2031-01-01T12:00+0300", "2031-01-01T12:00:00+03"}) {
        EXPECT_EQUAL(format_time(parse_time(text).value()), "2031-01-01T09:00:00Z");
    }
    EXPECT_EQUAL(format_time(parse_time("2024-02-29").value()), "2024-02-29T00:00:00Z");
}

TEST(a_time_that_is_impossible_or_has_no_offset_is_refused) {
    for (const char* text :
         {"", "2023-02-29", "2031-13-01", "2031-00-10", "2031-1-1", "01/02/2031", "1969-12-31", "tomorrow",
          "2031-+1-01", "2031-01-01T12:00:00+130", "2031-01-01T12:00:00+03:60", "2031-01-01T12:00:00",
          "2031-01-01T24:00:00Z", "2031-01-01T12:00:00Zx", "9999-12-31T23:59:59-01:00"}) {
        EXPECT(!parse_time(text));
    }
}

TEST(a_leap_second_is_the_start_of_the_next_minute) {
    EXPECT_EQUAL(format_time(parse_time("2016-12-31T23:59:60Z").value()), "2017-01-01T00:00:00Z");
}

TEST(a_time_can_be_written_by_a_pattern) {
    const Time time = parse_time("2031-01-02T09:00:05Z").value();
    EXPECT_EQUAL(format_time(time, "%F %T"), "2031-01-02 09:00:05");
    EXPECT_EQUAL(format_time(time + std::chrono::microseconds(120), "%FT%TZ"), "2031-01-02T09:00:05.000120Z");
}

TEST(every_written_time_reads_back_the_same) {
    auto random = unit::seeded_random();
    for (int i = 0; i < 10000; ++i) {
        const Time time = from_unix(static_cast<std::int64_t>(random() % to_unix(latest_time)));
        EXPECT(parse_time(format_time(time)) == time);
    }
}

}  // namespace shortlink
