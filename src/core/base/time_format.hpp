// Reads dates and clock times by tables of formats for date::parse. Any thread.
#pragma once

#include <chrono>
#include <optional>
#include <span>
#include <string_view>

namespace shortlink {

struct TimeFormat {
    // What the text must look like, since date::parse does not count digits and would read "130" as 13:00.
    // A 0 stands for a digit, a ? for a digit that may be absent, and an `a` for a letter.
    std::string_view shape;
    const char* pattern;
};

// These read the start of `text` by the first format whose shape it has, and take what they read off it.
// They return nothing if no shape fits, or if there is no such day or time.
std::optional<std::chrono::local_days> take_date(std::string_view& text, std::span<const TimeFormat> formats);
std::optional<std::chrono::seconds> take_clock(std::string_view& text, std::span<const TimeFormat> formats);

}  // namespace shortlink
