#include "transfer/text/cell_values.hpp"

#include "transfer/text/cell_time.hpp"
#include "unit.hpp"

namespace shortlink {
namespace {

std::string cell_time(std::string_view text, DateOrder order = DateOrder::dmy) {
    const std::optional<Time> time = read_cell_time(text, order);
    return time ? format_time(*time) : "no time in " + std::string(text);
}

}  // namespace

TEST(counts_are_read_with_any_thousands_separator) {
    for (const char* text :
         {"1234567", "1,234,567", "1.234.567", "1 234 567", "1\u202f234\u202f567", "1'234'567", "12,34,567",
          "1234567.0", "1,234,567.00", "1.234.567,00", "1.234567E+06", "１２３４５６７"}) {
        EXPECT_EQUAL(read_count(text).value_or(-1), 1234567);
    }
    EXPECT_EQUAL(read_count("0.0").value_or(-1), 0);
    EXPECT_EQUAL(read_count("12,000").value_or(-1), 12000);
}

TEST(a_count_that_is_not_whole_is_refused) {
    for (const char* text : {"", "-1", "1.5", "1,23", "0.123", "1,234.5", "1.2K", "about 12", "inf", "1e400", "1.25e1",
                             "1,,000", "1,234,0", "99999999999999999999", "#VALUE!"}) {
        EXPECT(!read_count(text));
    }
}

TEST(the_usual_spellings_of_a_time_are_read) {
    for (const char* text : {"2024-03-05T10:00:00.000Z",
                             "2024-03-05 10:00:00",
                             "2024-03-05T12:00:00+02:00",
                             "2024-03-05T04:30:00-0530",
                             "2024/3/5 10:00",
                             "2024-03-05 10:00:00 +0000 UTC",
                             "2024-03-05 10:00 UTC",
                             "05.03.2024 10:00",
                             "5/3/24 10:00",
                             "5 Mar 2024 10:00",
                             "05-MAR-24 10.00.00",
                             "March 5th, 2024 at 10:00 AM",
                             "Mar 5, 2024, 1:00\u202fPM GMT+3",
                             "Tue, 05 Mar 2024 10:00:00 GMT",
                             "Tue Mar 05 2024 11:00:00 GMT+0100 (Central European Standard Time)",
                             "2024年3月5日 10:00",
                             "1709632800",
                             "1709632800000",
                             "45356.4166666667",
                             "45356,4166666667"}) {
        EXPECT_EQUAL(cell_time(text), "2024-03-05T10:00:00Z");
    }
    EXPECT_EQUAL(cell_time("3/5/2024 12:30 AM", DateOrder::mdy), "2024-03-05T00:30:00Z");
    EXPECT_EQUAL(cell_time("24-03-05", DateOrder::ymd), "2024-03-05T00:00:00Z");
    EXPECT_EQUAL(cell_time("Thurs, Sept 5 2024"), "2024-09-05T00:00:00Z");
    EXPECT_EQUAL(cell_time("5/3/69"), "2069-03-05T00:00:00Z");
    EXPECT_EQUAL(cell_time("5/3/70"), "1970-03-05T00:00:00Z");
    EXPECT_EQUAL(cell_time("20240305"), "2024-03-05T00:00:00Z");
}

TEST(a_cell_that_is_no_certain_time_is_refused) {
    for (const char* text :
         {"", "2024", "12", "yesterday", "2023-02-29", "2024-03-05 25:00", "2024-03-05 10:00 CST",
          "2024-03-05 13:00 PM", "2024-03-05 10:00 +02:00 x 1", "Mar 2024", "Mar 20240305", "1969-12-31", "nan",
          "#####", "1.2.3", "2024-03-05 10:00 +130", "2024-03-05 10:000", "5 Market 2024"}) {
        EXPECT(!read_cell_time(text, DateOrder::dmy));
    }
}

TEST(the_code_is_found_in_any_spelling_of_a_short_link) {
    for (const char* text : {"https://S.example/a/b", "s.example/a/b", "/a//b", "a/b", "http://s.example:80/a%2Fb?#"}) {
        EXPECT_EQUAL(read_short_link(text)->code, "a/b");
    }
    EXPECT_EQUAL(read_short_link("v1.2")->code, "v1.2");
    EXPECT_EQUAL(read_short_link("S.example/a")->host, "s.example");
    EXPECT_EQUAL(read_short_link("https://s.example")->code, "/");
    EXPECT_EQUAL(read_short_link("/a/?u=http://b/%2F")->code, "a/?u=http://b/%2F");
    EXPECT(!read_short_link("/a#b").ok() && !read_short_link("/a%3Fb").ok() && !read_short_link("^/a/(.*)").ok());
}

}  // namespace shortlink
