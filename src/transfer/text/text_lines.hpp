// The lines of a stream as UTF-8, whatever its line ends, in bounded memory. One thread at a time.
#pragma once

#include <cstdint>
#include <deque>
#include <iosfwd>
#include <memory>
#include <optional>
#include <string>
#include <string_view>

namespace shortlink {

// In bytes. The largest link, with all its rules, is shorter.
inline constexpr std::size_t longest_line = 8 << 20;

inline constexpr std::string_view byte_order_mark = "\xef\xbb\xbf";  // In UTF-8.

struct TextLine {
    enum class Fault { none, encoding, too_long };

    std::int64_t number = 0;
    std::string text{};  // No value while there is a fault: of a line that is too long, it is only the start.
    Fault fault = Fault::none;
    char end = 0;               // CR or LF; zero for a last line that has no line end.
    bool follows_crlf = false;  // The line above ends with CR and LF.

    // Enough to tell what kind of file starts with it.
    std::string_view opening() const { return std::string_view(text).substr(0, 200); }
    // Says what the fault is, as the end of a sentence about the line.
    std::string describe_fault() const;
};

bool is_known_encoding(const std::string& name);

class TextLines {
public:
    // Decodes what a byte-order mark names, or else `encoding`, which must be known, or else UTF-8.
    TextLines(std::istream& in, std::string encoding);

    // Throws if the stream fails.
    std::optional<TextLine> next();
    // In place of next(), for a format that does not go by lines. Valid until the next call, and empty at the end.
    std::string_view next_piece() { return refill() ? text_ : std::string_view(); }
    // Makes it the next line again.
    void put_back(TextLine line) { returned_.push_front(std::move(line)); }

    // These two are valid after the first next().
    const std::string& encoding() const { return encoding_; }  // Empty unless the user or a mark names it.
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
