// The lines of a stream as UTF-8, whatever its encoding and line ends, in bounded memory. One thread at a time.
#pragma once

#include <cstdint>
#include <deque>
#include <iosfwd>
#include <memory>
#include <optional>
#include <string>
#include <string_view>

namespace shortlink {

// Above the largest link, with all its rules.
inline constexpr std::size_t longest_line = 8 << 20;

struct TextLine {
    enum class Fault { none, encoding, too_long };

    std::int64_t number = 0;
    std::string text{};
    Fault fault = Fault::none;
    char end = 0;               // CR or LF; zero for a last line that has no line end.
    bool follows_crlf = false;  // The line above ends with both.
};

bool is_known_encoding(const std::string& name);

class TextLines {
public:
    // A byte-order mark outranks `encoding`, which must be known. With neither, UTF-16 is told from UTF-8 by its
    // zero bytes.
    TextLines(std::istream& in, std::string encoding);

    // Throws if the stream fails.
    std::optional<TextLine> next();
    // Makes it the next line again.
    void put_back(TextLine line) { returned_.push_front(std::move(line)); }

    // These two are valid after the first next().
    bool is_encoding_certain() const { return !encoding_.empty(); }
    // What the file is, if it is of a well-known kind that is no text.
    std::string_view binary_kind() const { return binary_kind_; }

private:
    bool refill();
    void start_decoding();
    void decode(bool at_end);

    std::istream& in_;
    std::string encoding_;
    std::string_view binary_kind_;
    std::unique_ptr<void, int (*)(void*)> converter_;  // Null for UTF-8.
    std::string bytes_;                                // Read, and not yet decoded.
    std::string text_;
    std::size_t taken_ = 0;  // Of text_.
    std::int64_t number_ = 0;
    bool started_ = false;
    bool after_carriage_return_ = false;
    std::deque<TextLine> returned_;
};

}  // namespace shortlink
