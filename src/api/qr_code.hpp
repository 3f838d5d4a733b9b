// A QR code, drawn black on white with the margin that readers need. Any thread.
#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <vector>

namespace shortlink {

class QrCode {
public:
    // Empty if the text is too long for any QR code.
    static std::optional<QrCode> of(const std::string& text);

    // The squares along one side, with the margin.
    std::size_t modules() const { return modules_; }

    // Both are `size` pixels wide and high. For a PNG that must be at least modules().
    std::string svg(std::size_t size) const;
    std::string png(std::size_t size) const;

private:
    explicit QrCode(std::size_t modules) : modules_(modules), dark_(modules * modules) {}

    bool is_dark(std::size_t x, std::size_t y) const { return dark_[y * modules_ + x]; }

    std::size_t modules_;
    std::vector<bool> dark_;
};

}  // namespace shortlink
