// Redis's wire format, with hiredis's reader. No sockets. One thread for each ReplyReader.
#pragma once

#include <cstdint>
#include <initializer_list>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

struct redisReader;

namespace shortlink {

void append_command(std::string& out, std::initializer_list<std::string_view> words);
std::string format_command(std::initializer_list<std::string_view> words);

struct Reply {
    enum class Kind { nil, text, integer, error, list };

    Kind kind = Kind::nil;
    std::string text{};
    std::int64_t integer = 0;
    std::vector<Reply> items{};
};

// What a GET found. Empty after a miss, an error, or no reply at all.
inline std::string_view value_of(const Reply* reply) {
    return reply != nullptr && reply->kind == Reply::Kind::text ? reply->text : std::string_view();
}

class ReplyReader {
public:
    ReplyReader();

    // Both throw std::runtime_error on bytes that are not Redis's.
    void feed(std::string_view bytes);
    std::optional<Reply> next();

private:
    std::unique_ptr<redisReader, void (*)(redisReader*)> reader_;
};

}  // namespace shortlink
