#include "core/visitor/accept_language.hpp"

#include <algorithm>
#include <charconv>

#include "core/text/text.hpp"
#include "core/text/utf8.hpp"

namespace shortlink {
namespace {

// Takes the text up to the next separator off `rest`.
std::string_view take_item(std::string_view& rest, char separator) {
    const std::size_t end = std::min(rest.find(separator), rest.size());
    const std::string_view item = rest.substr(0, end);
    rest.remove_prefix(std::min(end + 1, rest.size()));
    return trim(item);
}

// `parameter` is what follows a tag's semicolon. A weight that is no number counts as zero.
double language_weight(std::string_view parameter) {
    if (!equals_ignoring_case(take_item(parameter, '='), "q")) {
        return 1;
    }
    const std::string_view number = trim(parameter);
    double weight = 0;
    std::from_chars(number.data(), number.data() + number.size(), weight, std::chars_format::fixed);
    return weight;
}

}  // namespace

std::string_view preferred_language(std::string_view accept_language) {
    return preferred_language_among(accept_language, [](std::string_view tag) { return !tag.empty() && tag != "*"; });
}

std::string_view preferred_language_among(std::string_view accept_language, bool (*is_offered)(std::string_view tag)) {
    std::string_view best;
    double best_weight = 0;
    while (!accept_language.empty()) {
        std::string_view entry = take_item(accept_language, ',');
        const std::string_view tag = take_item(entry, ';');
        const double weight = language_weight(entry);
        if (weight > best_weight && is_offered(tag)) {
            best = tag;
            best_weight = weight;
        }
    }
    return best;
}

std::string_view primary_subtag(std::string_view tag) { return tag.substr(0, tag.find_first_of("-_")); }

}  // namespace shortlink
