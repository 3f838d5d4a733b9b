// Reading JSON that users sent, with errors that name the field. Any thread.
// Only declares Json; a source file that looks inside one includes <nlohmann/json.hpp>.
#pragma once

#include <cstdint>
#include <initializer_list>
#include <nlohmann/json_fwd.hpp>
#include <string>
#include <string_view>
#include <vector>

#include "core/base/problem.hpp"
#include "core/base/time.hpp"

namespace shortlink {

using Json = nlohmann::json;

inline constexpr int deepest_json = 16;
inline constexpr std::size_t most_json_values = 500'000;

Result<Json> parse_json(std::string_view text);

// Bytes that are not UTF-8 come out as U+FFFD.
std::string dump_json(const Json& value);

Json null_if_empty(const std::string& text);

// `field` names the object itself, and is empty for a whole body.
Refusal check_object(const Json& value, std::string_view field, std::initializer_list<std::string_view> known);

Result<std::string> read_string(const Json& value, std::string_view field);
// One line of UTF-8 with at most `longest` characters.
Result<std::string> read_line(const Json& value, std::string_view field, std::size_t longest);
// Lines, trimmed, none empty, and without repeats.
Result<std::vector<std::string>> read_lines(const Json& value, std::string_view field, std::size_t most,
                                            std::size_t longest);
Result<bool> read_boolean(const Json& value, std::string_view field);
Result<std::int64_t> read_integer(const Json& value, std::string_view field, std::int64_t least, std::int64_t most);
Result<Time> read_time(const Json& value, std::string_view field);

}  // namespace shortlink
