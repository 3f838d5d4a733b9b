// Dates and times as exports and spreadsheets spell them. Any thread.
#pragma once

#include <array>
#include <bitset>
#include <optional>
#include <string>
#include <string_view>

#include "transfer/text/read_options.hpp"

namespace shortlink {

// `order` counts only for a date that is all numbers and does not start with a four-digit year.
std::optional<Time> read_cell_time(std::string_view text, DateOrder order, const TimeZone& zone = {});

// `+02:00`, `-0530`, `UTC+2`, `Z`: how far east of UTC.
std::optional<std::chrono::minutes> read_utc_offset(std::string_view text);

// Finds the one order of day, month and year that fits all of a file's dates.
class DateOrderSurvey {
public:
    void see(std::string_view text, std::int64_t line);

    // Refuses if several orders fit and give different dates, or if none fits.
    Result<DateOrder> conclude(const ReadOptions& options) const;

private:
    static constexpr std::size_t orders = date_order_names.size();

    std::bitset<orders> fitting_{0b111};
    // For each two orders, the first date that they read differently, as a message names it.
    std::array<std::array<std::string, orders>, orders> disputed_;
    std::string misfit_;  // The date that ruled out the last order.
};

}  // namespace shortlink
