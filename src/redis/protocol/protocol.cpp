#include "redis/protocol/protocol.hpp"

#include <hiredis/hiredis.h>

#include <stdexcept>

namespace shortlink {
namespace {

// hiredis refuses replies that are nested deeper than seven levels.
Reply copy_reply(const redisReply& raw) {
    switch (raw.type) {
        case REDIS_REPLY_STRING:
        case REDIS_REPLY_STATUS: return {Reply::Kind::text, {raw.str, raw.len}};
        case REDIS_REPLY_ERROR: return {Reply::Kind::error, {raw.str, raw.len}};
        case REDIS_REPLY_INTEGER: return {Reply::Kind::integer, {}, raw.integer};
        case REDIS_REPLY_ARRAY: break;
        default: return {};
    }
    Reply list{Reply::Kind::list};
    for (std::size_t i = 0; i < raw.elements; ++i) {
        list.items.push_back(copy_reply(*raw.element[i]));
    }
    return list;
}

}  // namespace

// hiredis's own formatter allocates for each command and calls sprintf for each word, and every lookup comes here.
void append_command(std::string& out, std::initializer_list<std::string_view> words) {
    out.append(1, '*').append(std::to_string(words.size())).append("\r\n");
    for (const std::string_view word : words) {
        out.append(1, '$').append(std::to_string(word.size())).append("\r\n").append(word).append("\r\n");
    }
}

std::string format_command(std::initializer_list<std::string_view> words) {
    std::string command;
    append_command(command, words);
    return command;
}

ReplyReader::ReplyReader() : reader_(redisReaderCreate(), redisReaderFree) {
    if (!reader_) {
        throw std::bad_alloc();
    }
}

void ReplyReader::feed(std::string_view bytes) {
    if (redisReaderFeed(reader_.get(), bytes.data(), bytes.size()) != REDIS_OK) {
        throw std::runtime_error(reader_->errstr);
    }
}

std::optional<Reply> ReplyReader::next() {
    void* raw = nullptr;
    if (redisReaderGetReply(reader_.get(), &raw) != REDIS_OK) {
        throw std::runtime_error(reader_->errstr);
    }
    if (raw == nullptr) {
        return std::nullopt;
    }
    const std::unique_ptr<void, decltype(&freeReplyObject)> owner(raw, freeReplyObject);
    return copy_reply(*static_cast<redisReply*>(raw));
}

}  // namespace shortlink
