#include "core/text/utf8.hpp"

#include <utf8proc.h>

#include <algorithm>
#include <array>

#include "core/text/text.hpp"

namespace shortlink {
namespace {

bool is_continuation(char c) { return (static_cast<unsigned char>(c) & 0xc0U) == 0x80; }

bool is_blank(std::int32_t point) {
    if (point < 0x80) {
        return point == ' ' || (point >= '\t' && point <= '\r');
    }
    const utf8proc_category_t category = utf8proc_category(point);
    return category == UTF8PROC_CATEGORY_ZS || category == UTF8PROC_CATEGORY_ZL || category == UTF8PROC_CATEGORY_ZP ||
           point == 0x200b || point == 0xfeff;
}

}  // namespace

std::int32_t take_code_point(std::string_view& text) {
    std::int32_t point = -1;
    const utf8proc_ssize_t size = utf8proc_iterate(reinterpret_cast<const utf8proc_uint8_t*>(text.data()),
                                                   static_cast<utf8proc_ssize_t>(text.size()), &point);
    text.remove_prefix(size > 0 ? static_cast<std::size_t>(size) : 1);
    return point;
}

bool is_utf8(std::string_view text) {
    // Most text is all ASCII, which needs no decoding.
    text = {std::find_if_not(text.begin(), text.end(), [](char c) { return is_ascii(c); }), text.end()};
    while (!text.empty()) {
        if (take_code_point(text) < 0) {
            return false;
        }
    }
    return true;
}

std::size_t count_characters(std::string_view utf8) {
    return utf8.size() - static_cast<std::size_t>(std::count_if(utf8.begin(), utf8.end(), is_continuation));
}

std::string_view truncate_utf8(std::string_view utf8, std::size_t bytes) {
    while (bytes > 0 && bytes < utf8.size() && is_continuation(utf8[bytes])) {
        --bytes;
    }
    return utf8.substr(0, bytes);
}

std::string unicode_lower(std::string_view utf8) {
    std::string out;
    out.reserve(utf8.size());
    while (!utf8.empty()) {
        const char first = utf8.front();
        if (is_ascii(first)) {
            out += to_lower(first);
            utf8.remove_prefix(1);
        } else if (const std::int32_t point = take_code_point(utf8); point < 0) {
            out += first;
        } else {
            std::array<utf8proc_uint8_t, 4> bytes{};
            out.append(bytes.begin(), bytes.begin() + utf8proc_encode_char(utf8proc_tolower(point), bytes.data()));
        }
    }
    return out;
}

std::string_view trim(std::string_view text) {
    for (std::string_view rest = text; !rest.empty() && is_blank(take_code_point(rest));) {
        text = rest;
    }
    while (!text.empty()) {
        std::size_t start = text.size() - 1;
        while (start > 0 && is_continuation(text[start])) {
            --start;
        }
        std::string_view last = text.substr(start);
        if (!is_blank(take_code_point(last)) || !last.empty()) {
            break;
        }
        text = text.substr(0, start);
    }
    return text;
}

}  // namespace shortlink
