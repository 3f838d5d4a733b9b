// The marks by which an export shows that it is whole. One thread at a time.
//
// They are a field of the rows, and no rows of their own, so a program that reads row by row finds only links. The
// first row has `start`, the last one `1234 end` with the number of rows, and a single row `start 1 end`.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "transfer/text/read_options.hpp"
#include "transfer/text/text_lines.hpp"

namespace shortlink {

inline constexpr std::string_view export_mark_field = "export_mark";
// How each line of an export in JSON Lines begins.
inline constexpr std::string_view marked_line_start = R"({"export_mark":)";

// Rows count from 1. Empty for a row between the first and the last.
std::string export_mark(std::int64_t row, bool is_last);

// Adds up a file's marks. The order of rows does not count, so a sheet may be sorted, and whole exports may be joined.
class ExportMarks {
public:
    void see_row(std::string_view mark);
    // For the text of a JSON object. It is parsed only if its mark may say something.
    void see_object(const TextLine& object);
    // For a table that has the column.
    void expect() { is_export_ = true; }
    // For a last row that is only the first part of one.
    void see_break() { breaks_off_ = true; }

    bool is_export() const { return is_export_; }
    // Refuses an export that is not whole.
    Refusal conclude(const ReadOptions& options) const;

private:
    std::string what_is_missing() const;

    bool is_export_ = false;
    bool breaks_off_ = false;
    std::int64_t starts_ = 0;
    std::int64_t ends_ = 0;
    std::int64_t rows_ = 0;
    std::int64_t promised_rows_ = 0;
    std::string unreadable_mark_;  // The first one, with its cause.
};

}  // namespace shortlink
