#include "core/code/pasted_code.hpp"

#include <utf8proc.h>

#include <algorithm>

#include "core/text/text.hpp"
#include "core/text/utf8.hpp"

namespace shortlink {
namespace {

bool ends_sentence(std::int32_t point) {
    constexpr std::u32string_view marks = U"/ .,;:!?)。．，、；：！？）\u3000\u00a0";
    return marks.find(static_cast<char32_t>(point)) != std::u32string_view::npos;
}

bool is_closing_mark(std::int32_t point) {
    constexpr std::u32string_view marks = U">\"'`…～＞";
    const utf8proc_category_t category = utf8proc_category(point);
    // German closes a quotation with the mark that opens one in English.
    return category == UTF8PROC_CATEGORY_PE || category == UTF8PROC_CATEGORY_PF || category == UTF8PROC_CATEGORY_PI ||
           marks.find(static_cast<char32_t>(point)) != std::u32string_view::npos;
}

// Chinese and Japanese have no spaces, so the next words follow the punctuation at once. A dash is left out, since
// it may be the code's own hyphen, mistyped, and what is before it another link.
bool starts_other_text(std::int32_t point) {
    if (point < 0x80) {
        return point == ' ';
    }
    const utf8proc_category_t category = utf8proc_category(point);
    const bool is_space = category >= UTF8PROC_CATEGORY_ZS && category <= UTF8PROC_CATEGORY_ZP;
    const bool is_cjk = (point >= 0x3000 && point <= 0x303f && point != U'〽') ||
                        (point >= 0xfe10 && point <= 0xff65) || point == U'“' || point == U'”' || point == U'…';
    return is_space || (is_cjk && category >= UTF8PROC_CATEGORY_PS && category <= UTF8PROC_CATEGORY_PO);
}

}  // namespace

std::string_view strip_pasted_tail(std::string_view text, Charset charset) {
    const bool is_strict = charset == Charset::base62;
    const auto is_word = [](char c) { return is_ascii(c) && c != ' '; };
    if (text.empty() || (is_alphanumeric(text.back()) && std::ranges::all_of(text, is_word))) {
        return text;
    }
    std::size_t end = 0;
    std::int32_t previous = 0;
    for (std::string_view rest = text; !rest.empty();) {
        const std::int32_t point = take_code_point(rest);
        if (!is_strict && end > 0 && starts_other_text(point)) {
            break;
        }
        const bool is_invisible_here = !is_strict && is_invisible(point, previous, rest);
        if (!ends_sentence(point) && !is_invisible_here && (is_strict || !is_closing_mark(point))) {
            end = text.size() - rest.size();
        }
        previous = is_invisible_here ? previous : point;
    }
    return text.substr(0, end);
}

bool is_invisible(std::int32_t point, std::int32_t previous, std::string_view following) {
    // Emoji sequences and the Persian and Indic scripts need the two joiners, and some flags are spelt with tags.
    const bool is_beside_script =
        previous >= 0x80 || (previous != 0 && !following.empty() && !is_ascii(following.front()));
    const bool joins = (point == 0x200c || point == 0x200d) && is_beside_script;
    const bool is_flag_tag = point >= 0xe0020 && point <= 0xe007f;
    return utf8proc_category(point) == UTF8PROC_CATEGORY_CF && !joins && !is_flag_tag;
}

std::string without_invisible(std::string_view text) {
    std::string visible;
    for (std::int32_t previous = 0; !text.empty();) {
        const std::string_view before = text;
        const std::int32_t point = take_code_point(text);
        if (!is_invisible(point, previous, text)) {
            visible += before.substr(0, before.size() - text.size());
            previous = point;
        }
    }
    return visible;
}

}  // namespace shortlink
