#include "store/sql/sql.hpp"

#include "core/text/text.hpp"

namespace shortlink {

std::optional<std::int64_t> Row::optional_integer() {
    const std::string& column = columns_.at(next_++);
    const std::optional<std::int64_t> number = parse_integer(column);
    is_misread_ = is_misread_ || (!number && !column.empty());
    return number;
}

std::optional<Time> Row::optional_time() {
    const std::optional<std::int64_t> seconds = optional_integer();
    return seconds ? std::optional(from_unix(*seconds)) : std::nullopt;
}

}  // namespace shortlink
