#include "redis/protocol/value.hpp"

#include "core/link/record.hpp"

namespace shortlink {

std::string encode_redis_value(const RedisValue& value) {
    return ByteWriter().number(record_format).number(value.store_id).number(value.as_of).raw(value.record).take();
}

std::optional<RedisValue> decode_redis_value(std::string_view bytes) {
    ByteReader in(bytes);
    if (in.number() != record_format) {
        return std::nullopt;
    }
    const RedisValue value{in.number(), in.number(), in.rest()};
    return is_sound_record(value.record) ? std::optional(value) : std::nullopt;
}

}  // namespace shortlink
