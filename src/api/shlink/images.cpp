#include "api/shlink/images.hpp"

#include <algorithm>

#include "api/formats/qr_code.hpp"
#include "core/net/form.hpp"
#include "core/text/escapes.hpp"
#include "core/text/text.hpp"
#include "core/text/utf8.hpp"

namespace shortlink::shlink {
namespace {

// A GIF of one transparent pixel.
constexpr std::string_view pixel_in_hex =
    "47494638396101000100800000000000ffffff21f90401000000002c00000000010001000002024401003b";

std::string word_in(const Form& query, std::string_view name) {
    return ascii_lower(trim(find_field(query, name).value_or("")));
}

std::size_t pixels_in(const Form& query, std::string_view name, std::int64_t usual, std::int64_t least,
                      std::int64_t most) {
    return static_cast<std::size_t>(std::clamp(parse_integer(word_in(query, name)).value_or(usual), least, most));
}

// Three or six hexadecimal digits, with or without a `#`.
void read_colour(const Form& query, std::string_view name, QrStyle::Colour& colour) {
    std::string hex = word_in(query, name);
    std::erase(hex, '#');
    if (hex.size() == 3) {
        hex = {hex[0], hex[0], hex[1], hex[1], hex[2], hex[2]};
    }
    if (const std::optional<std::string> bytes = from_hex(hex); bytes && bytes->size() == colour.size()) {
        std::ranges::copy(*bytes, colour.begin());
    }
}

QrCorrection correction_in(const Form& query) {
    const std::string word = word_in(query, "errorCorrection");
    const std::size_t place = word.size() == 1 ? std::string_view("lmqh").find(word) : std::string_view::npos;
    return place == std::string_view::npos ? QrCorrection::low : static_cast<QrCorrection>(place);
}

}  // namespace

Response pixel_response() { return {200, "image/gif", from_hex(pixel_in_hex).value_or("")}; }

Result<Response> qr_code_response(const std::string& short_url, std::string_view query) {
    const Result<Form> form = parse_query(query);
    if (!form.ok()) {
        return form.problem();
    }
    const std::optional<QrCode> code = QrCode::of(short_url, correction_in(*form));
    if (!code) {
        return Problem{Error::invalid_request, "the short URL is too long for a QR code"};
    }
    QrStyle style{std::max(pixels_in(*form, "size", 300, 50, 1000), code->modules())};
    style.margin = pixels_in(*form, "margin", 0, 0, 500);
    read_colour(*form, "color", style.dark);
    read_colour(*form, "bgColor", style.light);
    return word_in(*form, "format") == "svg" ? Response{200, "image/svg+xml", code->svg(style)}
                                             : Response{200, "image/png", code->png(style)};
}

}  // namespace shortlink::shlink
