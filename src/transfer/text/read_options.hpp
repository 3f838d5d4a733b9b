// What a user can say about a file that does not speak for itself. Any thread.
#pragma once

#include <array>
#include <functional>
#include <optional>
#include <string>
#include <string_view>

#include "core/base/problem.hpp"
#include "core/base/time.hpp"

namespace shortlink {

enum class FileFormat { csv, jsonl, urls, json, nginx_map, redirects, xlsx };
inline constexpr std::array<std::string_view, 7> file_format_names{"csv",       "jsonl",     "urls", "json",
                                                                   "nginx-map", "redirects", "xlsx"};

enum class DateOrder { dmy, mdy, ymd };
inline constexpr std::array<std::string_view, 3> date_order_names{"dmy", "mdy", "ymd"};

inline constexpr std::string_view cell_separators = ",;\t|";
inline constexpr std::array<std::string_view, 4> cell_separator_names{"comma", "semicolon", "tab", "bar"};

// Turns what a wall clock showed into UTC. Empty where it showed UTC.
using TimeZone = std::function<Time(std::chrono::local_seconds)>;

// Empty and zero mean "find out from the file".
struct ReadOptions {
    std::optional<FileFormat> format{};
    std::string encoding{};
    char separator = 0;
    std::optional<DateOrder> date_order{};
    TimeZone timezone{};
    std::string columns{};  // `url=Target,code=Name`, or `code,url,-,clicks` for a file without a header.
    std::string domain{};
    std::string sheet{};  // Of a workbook.
    std::uint64_t most_unpacked_bytes = 2'000'000'000;
    bool partial = false;  // An export is read even though rows are missing.
    bool on_command_line = false;
    bool keeps_order = false;  // No link is held back until the end.

    // `name` is one of read_option_names.
    Refusal set(std::string_view name, std::string_view value);

    // As this user would write it: `--date-order dmy` or `date_order=dmy`.
    std::string spell(std::string_view name, std::string_view value) const;
};

inline constexpr std::array<std::string_view, 8> read_option_names{"format",   "encoding", "separator", "date_order",
                                                                   "timezone", "columns",  "domain",    "sheet"};

// A request's body is in memory, and so is all that is made of it.
inline constexpr std::uint64_t most_unpacked_bytes_in_request = 100'000'000;

}  // namespace shortlink
