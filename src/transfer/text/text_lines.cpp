#include "transfer/text/text_lines.hpp"

#include <iconv.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <istream>
#include <stdexcept>
#include <utility>

#include "core/text/text.hpp"
#include "core/text/utf8.hpp"

namespace shortlink {
namespace {

using namespace std::string_view_literals;

constexpr std::size_t bytes_per_read = 65536;

struct FileSignature {
    std::string_view start;
    std::string_view meaning;
};

// UTF-32's come first, since one of them starts like UTF-16's.
constexpr std::array byte_order_marks{FileSignature{"\xff\xfe\0\0"sv, "UTF-32LE"},
                                      FileSignature{"\0\0\xfe\xff"sv, "UTF-32BE"},
                                      FileSignature{"\xff\xfe", "UTF-16LE"}, FileSignature{"\xfe\xff", "UTF-16BE"},
                                      FileSignature{byte_order_mark, "UTF-8"}};

constexpr std::array binary_signatures{
    FileSignature{"\xd0\xcf\x11\xe0",
                  "an old Excel workbook, or one with a password; save it as .xlsx without one, or as CSV"},
    FileSignature{"\x1f\x8b", "compressed with gzip; unpack it first"},
    FileSignature{"SQLite format 3", "a SQLite database; export its links first"},
};

std::string_view meaning_of_start(std::string_view bytes, const auto& signatures) {
    const auto* found = std::find_if(signatures.begin(), signatures.end(), [&](const FileSignature& signature) {
        return bytes.starts_with(signature.start);
    });
    return found == signatures.end() ? std::string_view() : found->meaning;
}

std::unique_ptr<void, int (*)(void*)> open_converter(const std::string& encoding) {
    iconv_t converter = iconv_open("UTF-8", encoding.c_str());
    return {converter == reinterpret_cast<iconv_t>(-1) ? nullptr : converter, iconv_close};
}

}  // namespace

std::string TextLine::describe_fault() const {
    return fault == Fault::too_long ? concat("is longer than ", longest_line, " bytes")
                                    : "holds bytes that do not belong to the file's encoding";
}

bool is_known_encoding(const std::string& name) {
    // A suffix such as //IGNORE would hide faults.
    return !name.empty() && !contains(name, "/") && open_converter(name) != nullptr;
}

TextLines::TextLines(std::istream& in, std::string encoding)
    : in_(in), encoding_(std::move(encoding)), converter_(nullptr, iconv_close) {}

std::optional<TextLine> TextLines::next() {
    if (!returned_.empty()) {
        TextLine line = std::move(returned_.front());
        returned_.pop_front();
        return line;
    }
    TextLine line;
    while (line.end == 0 && (taken_ < text_.size() || refill())) {
        if (std::exchange(after_carriage_return_, false) && text_[taken_] == '\n') {
            line.follows_crlf = true;
            ++taken_;
            continue;
        }
        const std::string_view rest = std::string_view(text_).substr(taken_);
        const auto* end = std::find_if(rest.begin(), rest.end(), [](char c) { return c == '\n' || c == '\r'; });
        if (line.text.size() <= longest_line) {
            line.text.append(rest.begin(), end);
        }
        line.end = end == rest.end() ? '\0' : *end;
        after_carriage_return_ = line.end == '\r';
        taken_ += static_cast<std::size_t>(end - rest.begin()) + (line.end == 0 ? 0 : 1);
    }
    if (line.end == 0 && line.text.empty()) {
        return std::nullopt;
    }
    line.number = ++number_;
    // Files that were joined have marks further down too.
    while (line.text.starts_with(byte_order_mark)) {
        line.text.erase(0, byte_order_mark.size());
    }
    if (line.text.size() > longest_line) {
        line.text = std::string(line.opening());
        line.fault = TextLine::Fault::too_long;
        return line;
    }
    // No text holds a zero byte. UTF-16 does, and would otherwise pass for UTF-8.
    line.fault = is_utf8(line.text) && !contains(line.text, "\0"sv) ? TextLine::Fault::none : TextLine::Fault::encoding;
    return line;
}

bool TextLines::refill() {
    text_.clear();
    taken_ = 0;
    while (text_.empty() && in_.good()) {
        const std::size_t kept = bytes_.size();
        bytes_.resize(kept + bytes_per_read);
        in_.read(&bytes_[kept], bytes_per_read);
        if (in_.bad()) {
            throw std::runtime_error("the file cannot be read to its end");
        }
        bytes_.resize(kept + static_cast<std::size_t>(in_.gcount()));
        if (!std::exchange(started_, true)) {
            start_decoding();
        }
        decode(!in_.good());
    }
    return !text_.empty();
}

void TextLines::start_decoding() {
    binary_kind_ = meaning_of_start(bytes_, binary_signatures);
    if (const std::string_view marked = meaning_of_start(bytes_, byte_order_marks); !marked.empty()) {
        encoding_ = marked;
    }
    if (!encoding_.empty() && !equals_ignoring_case(encoding_, "UTF-8")) {
        converter_ = open_converter(encoding_);
        if (!converter_) {
            throw std::runtime_error("this system cannot decode " + encoding_);
        }
    }
}

// What cannot be decoded becomes the byte 0xff. That is not UTF-8, so next() reports a fault on its line.
void TextLines::decode(bool at_end) {
    if (!converter_) {
        text_.swap(bytes_);
        return;
    }
    // After a fault, decoding must go on at the start of the next code unit.
    const std::string name = ascii_lower(encoding_);
    const std::size_t unit = name.starts_with("utf-16") ? 2 : name.starts_with("utf-32") ? 4 : 1;
    char* from = bytes_.data();
    std::size_t left = bytes_.size();
    while (left > 0) {
        std::array<char, 4096> piece{};
        char* to = piece.data();
        std::size_t room = piece.size();
        const int fault = iconv(converter_.get(), &from, &left, &to, &room) == static_cast<std::size_t>(-1) ? errno : 0;
        text_.append(piece.data(), to);
        if (fault == EINVAL && !at_end) {
            break;
        }
        if (fault == EINVAL || fault == EILSEQ) {
            text_ += '\xff';
            from += std::min(unit, left);
            left -= std::min(unit, left);
        }
    }
    bytes_.erase(0, bytes_.size() - left);
    if (at_end) {
        // Some decoders hold a letter back in case an accent follows.
        std::array<char, 16> held{};
        char* to = held.data();
        std::size_t room = held.size();
        iconv(converter_.get(), nullptr, nullptr, &to, &room);
        text_.append(held.data(), to);
    }
}

}  // namespace shortlink
