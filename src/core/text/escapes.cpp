#include "core/text/escapes.hpp"

#include <sodium.h>

#include "core/text/text.hpp"
#include "core/text/utf8.hpp"

namespace shortlink {

std::string quote(std::string_view text) {
    const std::string_view shown = truncate_utf8(text, 100);
    const bool readable = is_utf8(shown);
    std::string out = "\"";
    for (const char c : shown) {
        if (is_control(c) || (!readable && !is_ascii(c))) {
            append_percent_escape(out, c);
        } else {
            out += c;
        }
    }
    return out + (shown.size() < text.size() ? "...\"" : "\"");
}

void append_percent_escape(std::string& out, char byte) {
    constexpr std::string_view digits = "0123456789ABCDEF";
    const auto value = static_cast<unsigned char>(byte);
    out += {'%', digits[value >> 4U], digits[value & 15U]};
}

std::string percent_encode(std::string_view text, std::string_view keep) {
    std::string out;
    for (const char c : text) {
        if (is_alphanumeric(c) || contains("-_.~", {&c, 1}) || contains(keep, {&c, 1})) {
            out += c;
        } else {
            append_percent_escape(out, c);
        }
    }
    return out;
}

std::string percent_decode(std::string_view text) {
    std::string out;
    for (std::size_t i = 0; i < text.size(); ++i) {
        const std::optional<std::string> byte = text[i] == '%' ? from_hex(text.substr(i + 1, 2)) : std::nullopt;
        if (byte && !byte->empty()) {
            out += *byte;
            i += 2;
        } else {
            out += text[i];
        }
    }
    return out;
}

void append_hex(std::string& out, std::string_view bytes) {
    const std::size_t start = out.size();
    out.resize(start + 2 * bytes.size());
    // The zero that libsodium ends with falls on the string's own.
    sodium_bin2hex(&out[start], 2 * bytes.size() + 1, reinterpret_cast<const unsigned char*>(bytes.data()),
                   bytes.size());
}

std::string to_hex(std::string_view bytes) {
    std::string out;
    append_hex(out, bytes);
    return out;
}

std::optional<std::string> from_hex(std::string_view hex) {
    std::string bytes(hex.size() / 2, '\0');
    const bool read = hex.empty() || sodium_hex2bin(reinterpret_cast<unsigned char*>(bytes.data()), bytes.size(),
                                                    hex.data(), hex.size(), nullptr, nullptr, nullptr) == 0;
    return read ? std::optional(bytes) : std::nullopt;
}

std::string to_base64(std::string_view bytes) {
    std::string text(sodium_base64_encoded_len(bytes.size(), sodium_base64_VARIANT_ORIGINAL), '\0');
    sodium_bin2base64(text.data(), text.size(), reinterpret_cast<const unsigned char*>(bytes.data()), bytes.size(),
                      sodium_base64_VARIANT_ORIGINAL);
    text.pop_back();
    return text;
}

std::string escape_html(std::string_view text) {
    std::string out;
    for (const char c : text) {
        switch (c) {
            case '&': out += "&amp;"; break;
            case '<': out += "&lt;"; break;
            case '>': out += "&gt;"; break;
            case '"': out += "&quot;"; break;
            case '\'': out += "&#39;"; break;
            default: out += c;
        }
    }
    return out;
}

}  // namespace shortlink
