#include "api/formats/qr_code.hpp"

#include <png.h>
#include <qrencode.h>

#include <array>
#include <cerrno>
#include <memory>
#include <stdexcept>

#include "core/text/escapes.hpp"
#include "core/text/text.hpp"

namespace shortlink {
namespace {

constexpr std::size_t qr_margin = 4;

std::string css_colour(const QrStyle::Colour& colour) {
    return "#" + to_hex(std::string(colour.begin(), colour.end()));
}

}  // namespace

std::optional<QrCode> QrCode::of(const std::string& text, QrCorrection correction) {
    constexpr std::array levels{QR_ECLEVEL_L, QR_ECLEVEL_M, QR_ECLEVEL_Q, QR_ECLEVEL_H};
    for (const QRecLevel level : {levels.at(static_cast<std::size_t>(correction)), QR_ECLEVEL_L}) {
        const std::unique_ptr<QRcode, decltype(&QRcode_free)> symbol(
            QRcode_encodeString(text.c_str(), 0, level, QR_MODE_8, 1), QRcode_free);
        if (!symbol && errno == ENOMEM) {
            throw std::bad_alloc();
        }
        if (symbol) {
            const auto width = static_cast<std::size_t>(symbol->width);
            QrCode code(width + 2 * qr_margin);
            for (std::size_t i = 0; i < width * width; ++i) {
                code.dark_[(i / width + qr_margin) * code.modules_ + i % width + qr_margin] =
                    (symbol->data[i] & 1U) != 0;
            }
            return code;
        }
    }
    return std::nullopt;
}

std::string QrCode::svg(const QrStyle& style) const {
    std::string path;
    for (std::size_t y = 0; y < modules_; ++y) {
        // The margin ends every run of dark squares.
        for (std::size_t x = 0, run = 0; x < modules_; ++x) {
            if (is_dark(x, y)) {
                ++run;
            } else if (run > 0) {
                path += concat("M", x - run, " ", y, "h", run, "v1h-", run, "z");
                run = 0;
            }
        }
    }
    const std::size_t size = style.size + 2 * style.margin;
    return concat(R"(<svg xmlns="http://www.w3.org/2000/svg" width=")", size, R"(" height=")", size,
                  R"(" viewBox="0 0 )", size, " ", size, R"(" shape-rendering="crispEdges">)",
                  R"(<rect width="100%" height="100%" fill=")", css_colour(style.light), R"("/><path fill=")",
                  css_colour(style.dark), R"(" transform="translate()", style.margin, " ", style.margin, ") scale(",
                  std::to_string(static_cast<double>(style.size) / static_cast<double>(modules_)), ")\" d=\"", path,
                  "\"/></svg>\n");
}

std::string QrCode::png(const QrStyle& style) const {
    // Each square gets the same whole number of pixels, and those left over widen the margin.
    const std::size_t size = style.size + 2 * style.margin;
    const std::size_t scale = style.size / modules_;
    const std::size_t drawn = scale * modules_;
    const std::size_t offset = (size - drawn) / 2;
    std::vector<png_byte> pixels(size * size);
    for (std::size_t y = 0; y < drawn; ++y) {
        for (std::size_t x = 0; x < drawn; ++x) {
            pixels[(offset + y) * size + offset + x] = is_dark(x / scale, y / scale) ? 1 : 0;
        }
    }
    const std::array colours{style.light, style.dark};
    png_image image{};
    image.version = PNG_IMAGE_VERSION;
    image.width = image.height = static_cast<png_uint_32>(size);
    image.format = PNG_FORMAT_RGB_COLORMAP;
    image.colormap_entries = 2;
    png_alloc_size_t length = PNG_IMAGE_PNG_SIZE_MAX(image);
    std::string bytes(length, '\0');
    if (png_image_write_to_memory(&image, bytes.data(), &length, 0, pixels.data(), 0, colours.data()) == 0) {
        throw std::runtime_error(concat("cannot write a PNG: ", image.message));
    }
    return bytes.substr(0, length);
}

}  // namespace shortlink
