// The single lines and cells of a file of links, for both readings of LinkFile. Any thread.
#pragma once

#include <iosfwd>
#include <optional>
#include <string>
#include <string_view>

#include "core/base/json.hpp"
#include "transfer/text/csv.hpp"
#include "transfer/text/read_options.hpp"
#include "transfer/text/text_lines.hpp"

namespace shortlink {

TextLines lines_from_start(std::istream& in, const ReadOptions& options);
// Passes over blank lines.
std::optional<TextLine> next_filled_line(TextLines& lines);

Problem unreadable(std::string detail);
Problem line_fault(const TextLine& line);
// For a file that is not UTF-8. It adds to the complaint how to name an encoding.
Problem unknown_encoding(std::string_view complaint, const ReadOptions& options);
// Refuses a row that has text beyond the last column, since its cells have probably shifted.
Refusal check_not_wider(const Cells& cells, std::size_t width);

// True for a blank line, for the fence around text that was copied from Markdown, and for the end-of-file byte of DOS.
bool holds_nothing(std::string_view line);
bool is_blank_cell(const std::string& cell);
// Blank, or only dashes.
bool is_filler_cell(const std::string& cell);

bool is_json_comment(std::string_view line);
Result<Json> read_json_line(const TextLine& line);

// The URL on a line of a plain list. Empty for a blank line or a comment.
std::string listed_url(std::string_view line);

}  // namespace shortlink
