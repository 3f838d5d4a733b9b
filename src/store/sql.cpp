#include "store/sql.hpp"

#include "core/text.hpp"

namespace shortlink {

std::optional<std::int64_t> Row::optional_integer() { return parse_integer(columns_.at(next_++)); }

std::optional<Time> Row::optional_time() {
    const std::optional<std::int64_t> seconds = optional_integer();
    return seconds ? std::optional(from_unix(*seconds)) : std::nullopt;
}

}  // namespace shortlink
