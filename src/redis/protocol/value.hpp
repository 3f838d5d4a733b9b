// What a link's key holds in Redis: the record, with its format, its store and its `as_of`. Any thread.
#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "core/link/link.hpp"

namespace shortlink {

struct RedisValue {
    std::uint64_t store_id;
    Position as_of;
    std::string_view record;
};

std::string encode_redis_value(const RedisValue& value);

// Empty for another format's value and for a damaged one, which both count as a miss.
std::optional<RedisValue> decode_redis_value(std::string_view bytes);

}  // namespace shortlink
