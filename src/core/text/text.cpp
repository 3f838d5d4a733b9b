#include "core/text/text.hpp"

#include <algorithm>
#include <charconv>

namespace shortlink {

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
    // Blocks of a fixed size, without a branch inside, compile to a few vector instructions.
    for (constexpr std::size_t block = 16; text.size() >= block; text.remove_prefix(block)) {
        unsigned char suspects = 0;
        for (std::size_t i = 0; i < block; ++i) {
            suspects |= static_cast<unsigned char>(text[i] - ' ') >= 0x7f - ' ' ? 1U : 0U;
        }
        if (suspects != 0) {
            break;
        }
    }
    char previous = 0;
    for (const char c : text) {
        if (is_control(c) || (previous == '\xc2' && (static_cast<unsigned char>(c) & 0xe0U) == 0x80)) {
            return true;
        }
        previous = c;
    }
    return false;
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

}  // namespace shortlink
