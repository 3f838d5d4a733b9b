// Counts, switches, lists and short links as exports and spreadsheets spell them. Any thread.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "core/base/problem.hpp"

namespace shortlink {

// What stands for "no value" in a column of numbers or dates: NULL, n/a, a dash, MySQL's zero date.
bool is_missing_value(std::string_view text);

// What a spreadsheet shows for a formula that failed, in any language, or for a column that is too narrow.
bool is_spreadsheet_error(std::string_view text);

// Such as `1.38E+10`, which is all that a spreadsheet's CSV keeps of a phone number.
bool is_rounded_number(std::string_view text);

// A whole number, so the mark in `1,234` and in `1.234` can only group thousands. Also `12.0` and `1.2E+03`.
std::optional<std::int64_t> read_count(std::string_view text);

std::optional<bool> read_switch(std::string_view text);

// Parted by the first of `marks` that the text holds. Trimmed, and without empty items.
std::vector<std::string> read_list(std::string_view text, std::string_view marks);

struct ShortLink {
    std::string host;  // In lower case; may be empty.
    std::string code;
};

// From `https://s.example/abc`, `s.example/abc`, `/abc` or `abc`. The code is as under the charset `path`, so it keeps
// a query and a final slash.
Result<ShortLink> read_short_link(std::string_view text);

}  // namespace shortlink
