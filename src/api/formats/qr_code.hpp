// A QR code, drawn with the margin that readers need. Any thread.
#pragma once

#include <array>
#include <cstddef>
#include <optional>
#include <string>
#include <vector>

namespace shortlink {

// Survives a smudge over 7, 15, 25 or 30% of the code.
enum class QrCorrection { low, medium, quartile, high };

struct QrStyle {
    using Colour = std::array<unsigned char, 3>;

    std::size_t size;        // Width and height in pixels. For a PNG it must be at least QrCode::modules().
    std::size_t margin = 0;  // More pixels on each side, outside of `size`.
    Colour dark{0, 0, 0};
    Colour light{255, 255, 255};
};

class QrCode {
public:
    // A long text gets less correction than is asked for. Empty if the text is too long for any QR code.
    static std::optional<QrCode> of(const std::string& text, QrCorrection correction = QrCorrection::medium);

    // The squares along one side, with the margin.
    std::size_t modules() const { return modules_; }

    std::string svg(const QrStyle& style) const;
    std::string png(const QrStyle& style) const;

private:
    explicit QrCode(std::size_t modules) : modules_(modules), dark_(modules * modules) {}

    bool is_dark(std::size_t x, std::size_t y) const { return dark_[y * modules_ + x]; }

    std::size_t modules_;
    std::vector<bool> dark_;
};

}  // namespace shortlink
