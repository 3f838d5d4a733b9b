#include "core/text/clean_text.hpp"

#include <utf8proc.h>

#include <algorithm>

#include "core/text/text.hpp"
#include "core/text/utf8.hpp"

namespace shortlink {

std::string replace_characters(std::string_view bytes, bool (*is_unfit)(std::int32_t code_point)) {
    std::string text;
    while (!bytes.empty()) {
        const std::string_view before = bytes;
        const std::int32_t point = take_code_point(bytes);
        text += point < 0 || is_unfit(point) ? "\uFFFD" : before.substr(0, before.size() - bytes.size());
    }
    return text;
}

std::string clean_text(std::string_view bytes) {
    // Nearly all headers are plain ASCII, and an upload cleans a great many of them.
    if (std::all_of(bytes.begin(), bytes.end(), [](char c) { return is_ascii(c) && !is_control(c); })) {
        return std::string(bytes);
    }
    return replace_characters(bytes,
                              [](std::int32_t point) { return utf8proc_category(point) == UTF8PROC_CATEGORY_CC; });
}

}  // namespace shortlink
