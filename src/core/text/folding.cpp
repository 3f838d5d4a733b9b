#include "core/text/folding.hpp"

#include <utf8proc.h>

#include <algorithm>
#include <vector>

#include "core/text/text.hpp"

namespace shortlink {

std::string fold_for_search(std::string_view text) {
    if (std::all_of(text.begin(), text.end(), is_ascii)) {
        return ascii_lower(text);
    }
    std::vector<utf8proc_int32_t> points(text.size());
    const auto take_apart = [&] {
        return utf8proc_decompose(
            reinterpret_cast<const utf8proc_uint8_t*>(text.data()), std::ssize(text), points.data(), std::ssize(points),
            static_cast<utf8proc_option_t>(UTF8PROC_DECOMPOSE | UTF8PROC_COMPAT | UTF8PROC_CASEFOLD | UTF8PROC_IGNORE));
    };
    const utf8proc_ssize_t count = take_apart();
    if (count < 0) {
        return ascii_lower(text);
    }
    const bool has_fitted = count <= std::ssize(points);
    points.resize(static_cast<std::size_t>(count));
    if (!has_fitted) {
        take_apart();
    }
    // The marks of other blocks, such as the vowels of Thai and Hindi, are letters to their readers.
    std::erase_if(points, [](utf8proc_int32_t point) { return point >= 0x300 && point <= 0x36f; });
    // The result is written over the points, with a zero after it.
    points.push_back(0);
    const utf8proc_ssize_t size = utf8proc_reencode(points.data(), std::ssize(points) - 1, UTF8PROC_COMPOSE);
    return {reinterpret_cast<const char*>(points.data()), static_cast<std::size_t>(size)};
}

}  // namespace shortlink
