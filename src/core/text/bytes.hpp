// The compact binary encoding of cached records, log entries and files: varints and sized strings. Any thread.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <utility>

namespace shortlink {

class ByteWriter {
public:
    ByteWriter& number(std::uint64_t value) {
        for (; value >= 0x80; value >>= 7U) {
            bytes_ += static_cast<char>(value | 0x80U);
        }
        bytes_ += static_cast<char>(value);
        return *this;
    }

    ByteWriter& text(std::string_view value) { return number(value.size()).raw(value); }

    ByteWriter& raw(std::string_view value) {
        bytes_ += value;
        return *this;
    }

    const std::string& bytes() const { return bytes_; }
    std::string take() { return std::move(bytes_); }

private:
    std::string bytes_;
};

// Never reads past the end: it yields zeros and empty strings instead, and ok() turns false.
class ByteReader {
public:
    explicit ByteReader(std::string_view bytes) : rest_(bytes) {}

    std::uint64_t number() {
        std::uint64_t value = 0;
        for (unsigned shift = 0; shift < 64 && !rest_.empty(); shift += 7) {
            const auto byte = static_cast<unsigned char>(rest_.front());
            rest_.remove_prefix(1);
            value |= std::uint64_t{byte & 0x7fU} << shift;
            if (byte < 0x80) {
                return value;
            }
        }
        fail();
        return 0;
    }

    std::string_view text() {
        const std::uint64_t size = number();
        if (size > rest_.size()) {
            fail();
            return {};
        }
        const std::string_view value(rest_.data(), size);
        rest_.remove_prefix(size);
        return value;
    }

    std::string_view rest() const { return rest_; }
    bool at_end() const { return rest_.empty(); }
    bool ok() const { return ok_; }

private:
    void fail() {
        ok_ = false;
        rest_ = {};
    }

    std::string_view rest_;
    bool ok_ = true;
};

}  // namespace shortlink
