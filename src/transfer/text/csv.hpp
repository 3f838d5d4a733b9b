// Reading and writing the rows of a CSV file, on libcsv. One thread at a time.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "transfer/text/text_lines.hpp"

namespace shortlink {

using Cells = std::vector<std::string>;

// Empty when a quote stays open. A quote inside a cell that does not start with one is text.
std::optional<Cells> split_csv_line(std::string_view line, char separator);

// The row that starts with `first`, and goes on in `lines` while a cell is in quotes. If that quote is never closed
// as it should be, there is no row and no further line is used up, so a stray quote costs one row.
std::optional<Cells> read_csv_row(const TextLine& first, TextLines& lines, char separator);

inline constexpr std::string_view unclosed_quote = R"(a quote is not closed; inside quotes, a quote is written "")";

// In quotes if it holds any separator.
void append_csv_cell(std::string& out, std::string_view cell);
// With commas, CRLF and each cell's guard.
void append_csv_row(std::string& out, const Cells& cells);

// A cell that a spreadsheet would take for a formula gets an apostrophe in front.
std::string with_formula_guard(const std::string& cell);
// Takes that apostrophe off again.
std::string_view without_formula_guard(std::string_view cell);

}  // namespace shortlink
