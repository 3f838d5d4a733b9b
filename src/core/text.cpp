#include "core/text.hpp"

#include <utf8proc.h>

#include <algorithm>
#include <array>
#include <charconv>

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

int hex_value(char c) {
    const std::size_t value = std::string_view("0123456789abcdef").find(to_lower(c));
    return value == std::string_view::npos ? -1 : static_cast<int>(value);
}

void write_hex(char* out, char byte, std::string_view digits) {
    out[0] = digits[static_cast<unsigned char>(byte) >> 4U];
    out[1] = digits[static_cast<unsigned char>(byte) & 15U];
}

}  // namespace

std::string quote(std::string_view text) {
    const std::string_view shown = truncate_utf8(text, 100);
    const bool readable = is_utf8(shown);
    std::string out = "\"";
    for (const char c : shown) {
        if (is_control(c) || (!readable && !is_ascii(c))) {
            append_percent_escape(out, c);
        } else {
            out += c;
        }
    }
    return out + (shown.size() < text.size() ? "...\"" : "\"");
}

std::string ascii_lower(std::string_view text) {
    std::string out(text);
    std::transform(out.begin(), out.end(), out.begin(), to_lower);
    return out;
}

bool equals_ignoring_case(std::string_view a, std::string_view b) {
    return std::equal(a.begin(), a.end(), b.begin(), b.end(),
                      [](char x, char y) { return to_lower(x) == to_lower(y); });
}

bool contains(std::string_view text, std::string_view part) { return text.find(part) != std::string_view::npos; }

bool has_control(std::string_view text) {
    char previous = 0;
    for (const char c : text) {
        if (is_control(c) || (previous == '\xc2' && (static_cast<unsigned char>(c) & 0xe0U) == 0x80)) {
            return true;
        }
        previous = c;
    }
    return false;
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

std::vector<std::string_view> split(std::string_view text, char separator) {
    std::vector<std::string_view> parts;
    for (std::size_t end = 0; (end = text.find(separator)) != std::string_view::npos;) {
        parts.push_back(text.substr(0, end));
        text.remove_prefix(end + 1);
    }
    parts.push_back(text);
    return parts;
}

std::string join(const std::vector<std::string>& parts, std::string_view separator) {
    std::string out;
    for (const std::string& part : parts) {
        out += &part == parts.data() ? std::string_view() : separator;
        out += part;
    }
    return out;
}

std::optional<std::int64_t> parse_integer(std::string_view text) {
    std::int64_t value = 0;
    const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), value);
    if (error != std::errc() || end != text.data() + text.size()) {
        return std::nullopt;
    }
    return value;
}

std::int32_t take_code_point(std::string_view& text) {
    std::int32_t point = -1;
    const utf8proc_ssize_t size = utf8proc_iterate(reinterpret_cast<const utf8proc_uint8_t*>(text.data()),
                                                   static_cast<utf8proc_ssize_t>(text.size()), &point);
    text.remove_prefix(size > 0 ? static_cast<std::size_t>(size) : 1);
    return point;
}

bool is_utf8(std::string_view text) {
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

void append_percent_escape(std::string& out, char byte) {
    out += "%00";
    write_hex(&out[out.size() - 2], byte, "0123456789ABCDEF");
}

std::string percent_encode(std::string_view text, std::string_view keep) {
    std::string out;
    for (const char c : text) {
        if (is_alphanumeric(c) || contains("-_.~", {&c, 1}) || contains(keep, {&c, 1})) {
            out += c;
        } else {
            append_percent_escape(out, c);
        }
    }
    return out;
}

std::string percent_decode(std::string_view text) {
    std::string out;
    for (std::size_t i = 0; i < text.size(); ++i) {
        if (text[i] == '%' && i + 2 < text.size() && hex_value(text[i + 1]) >= 0 && hex_value(text[i + 2]) >= 0) {
            out += static_cast<char>(hex_value(text[i + 1]) * 16 + hex_value(text[i + 2]));
            i += 2;
        } else {
            out += text[i];
        }
    }
    return out;
}

void append_hex(std::string& out, std::string_view bytes) {
    out.resize(out.size() + 2 * bytes.size());
    char* at = out.data() + out.size() - 2 * bytes.size();
    for (const char byte : bytes) {
        write_hex(at, byte, "0123456789abcdef");
        at += 2;
    }
}

std::string to_hex(std::string_view bytes) {
    std::string out;
    append_hex(out, bytes);
    return out;
}

std::optional<std::string> from_hex(std::string_view hex) {
    std::string bytes;
    for (; hex.size() >= 2 && hex_value(hex[0]) >= 0 && hex_value(hex[1]) >= 0; hex.remove_prefix(2)) {
        bytes += static_cast<char>(hex_value(hex[0]) * 16 + hex_value(hex[1]));
    }
    return hex.empty() ? std::optional(bytes) : std::nullopt;
}

std::string escape_html(std::string_view text) {
    std::string out;
    for (const char c : text) {
        switch (c) {
            case '&': out += "&amp;"; break;
            case '<': out += "&lt;"; break;
            case '>': out += "&gt;"; break;
            case '"': out += "&quot;"; break;
            case '\'': out += "&#39;"; break;
            default: out += c;
        }
    }
    return out;
}

}  // namespace shortlink
