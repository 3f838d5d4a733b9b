#include "transfer/text/text_encoder.hpp"

#include <iconv.h>

#include <array>
#include <cerrno>
#include <istream>
#include <memory>
#include <ostream>
#include <stdexcept>

#include "core/text/text.hpp"

namespace shortlink {

void encode_text(std::istream& utf8, const std::string& encoding, std::ostream& out) {
    if (encoding.empty() || equals_ignoring_case(encoding, "UTF-8")) {
        out << utf8.rdbuf();
        return;
    }
    iconv_t opened = iconv_open((encoding + "//TRANSLIT").c_str(), "UTF-8");
    if (opened == reinterpret_cast<iconv_t>(-1)) {
        throw std::runtime_error("this system cannot write " + encoding);
    }
    const std::unique_ptr<void, int (*)(void*)> converter(opened, iconv_close);
    const auto convert = [&](char** from, std::size_t* left) {
        std::array<char, 4096> piece{};
        char* to = piece.data();
        std::size_t room = piece.size();
        if (iconv(converter.get(), from, left, &to, &room) == static_cast<std::size_t>(-1) && errno != E2BIG) {
            throw std::runtime_error("the result cannot be written in " + encoding);
        }
        out.write(piece.data(), to - piece.data());
    };
    for (std::string line; std::getline(utf8, line);) {
        line.append(utf8.eof() ? 0 : 1, '\n');
        char* from = line.data();
        for (std::size_t left = line.size(); left > 0;) {
            convert(&from, &left);
        }
    }
    convert(nullptr, nullptr);
}

}  // namespace shortlink
