// The text that a worksheet's value stands for, and the names of its cells. Any thread.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

namespace shortlink {

// As much of a cell's format as changes what its number means.
struct NumberFormat {
    enum class Kind { plain, date, time_of_day };

    Kind kind = Kind::plain;
    std::size_t digits = 0;  // `00000` shows 7 as 00007.
};

// `code` is empty for one of the formats that Excel knows by their ids.
NumberFormat read_number_format(std::int64_t id, std::string_view code);

// Without an exponent, to Excel's 15 digits. A date is written `2024-03-05` or `2024-03-05 10:00:00`.
std::string number_as_text(std::string_view value, NumberFormat format, bool counts_from_1904);

// A workbook writes a carriage return as `_x000D_`.
std::string unescape_cell_text(std::string text);
// For the inside of an XML element.
std::string escape_cell_text(std::string_view text);

// Columns count from zero: (27, 5) is `AB5`.
std::string cell_name(std::size_t column, std::int64_t row);
std::optional<std::size_t> column_of_cell(std::string_view name);

}  // namespace shortlink
