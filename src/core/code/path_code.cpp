#include "core/code/path_code.hpp"

#include <algorithm>
#include <array>
#include <cctype>
#include <vector>

#include "core/code/composition.hpp"
#include "core/text/escapes.hpp"
#include "core/text/text.hpp"
#include "core/text/utf8.hpp"

namespace shortlink {
namespace {

Problem invalid_path(std::string detail) {
    return Problem{Error::invalid_code, std::move(detail), "code"}.because("invalid_path");
}

Problem path_too_long() { return invalid_path(concat("a code has at most ", longest_path_code, " bytes")); }

bool starts_with_escape(std::string_view text) {
    const auto is_hex = [](char c) { return std::isxdigit(static_cast<unsigned char>(c)) != 0; };
    return text.size() >= 3 && text[0] == '%' && is_hex(text[1]) && is_hex(text[2]);
}

Refusal check_segments(std::string_view path) {
    const std::vector<std::string_view> segments = split(path, '/');
    for (const std::string_view& segment : segments) {
        if (segment == "." || segment == ".." || (segment.empty() && &segment != &segments.back())) {
            return invalid_path(R"(a code cannot have an empty, "." or ".." segment, which nginx takes out of a path)");
        }
    }
    if (is_prefix_code(path) && segments.size() > deepest_prefix + 1) {
        return invalid_path(concat(R"(a prefix has at most )", deepest_prefix, R"( segments before its "*")"));
    }
    return {};
}

}  // namespace

Result<std::string> read_path_code(std::string_view text) {
    if (text.empty()) {
        return invalid_path("the code is empty");
    }
    // Composing never leaves less than a third.
    if (text.size() > 3 * longest_path_code) {
        return path_too_long();
    }
    if (!is_utf8(text)) {
        return invalid_path("the code is not UTF-8");
    }
    if (has_control(text)) {
        return invalid_path("the code holds a control character, such as a line break or a tab");
    }
    text.remove_prefix(text.starts_with('/') ? 1 : 0);
    const std::size_t mark = text.find('?');
    std::string code = compose(text.substr(0, mark));
    if (Refusal refusal = check_segments(code)) {
        return *refusal;
    }
    if (mark != std::string_view::npos) {
        if (mark + 1 == text.size()) {
            return invalid_path(R"(no query follows the "?" of the code)");
        }
        if (is_prefix_code(code)) {
            return invalid_path(R"(a code may end in "/*" or in a query, but not in both)");
        }
        // nginx would take it for a step in the path of the link's own API route.
        if (contains(concat(text, "/"), "/../")) {
            return invalid_path(R"(the query of a code cannot hold "/.."; write its slashes as %2F)");
        }
        std::array<char, longest_path_code> query{};
        const std::optional<std::size_t> size = spell_query(text.substr(mark + 1), query);
        if (!size) {
            return path_too_long();
        }
        code.append(1, '?').append(query.data(), *size);
    }
    if (code.size() > longest_path_code) {
        return path_too_long();
    }
    return code.empty() ? std::string(root_code) : code;
}

bool is_prefix_code(std::string_view code) { return code == "*" || (code.ends_with("/*") && !contains(code, "?")); }

std::optional<std::size_t> spell_query(std::string_view query, std::span<char> out) {
    std::size_t size = 0;
    while (!query.empty()) {
        const char c = query.front();
        const bool is_escape = c == '%' && starts_with_escape(query);
        const bool needs_escape = c <= ' ' || c > '~' || c == '"' || c == '#' || c == '\'' || c == '<' || c == '>';
        if (out.size() - size < (is_escape || needs_escape ? 3U : 1U)) {
            return std::nullopt;
        }
        if (is_escape || needs_escape) {
            // Both strings are short enough to need no allocation.
            std::string escape;
            append_percent_escape(escape, is_escape ? percent_decode(query.substr(0, 3)).front() : c);
            size += escape.copy(&out[size], escape.size());
        } else {
            out[size++] = c;
        }
        query.remove_prefix(is_escape ? 3 : 1);
    }
    return size;
}

std::string code_in_url(std::string_view code) {
    const std::string_view path = code.substr(0, code.find('?'));
    return code == root_code ? std::string() : concat(percent_encode(path, "/*"), code.substr(path.size()));
}

std::string served_path(std::string_view path) {
    const std::string decoded = percent_decode(path);
    std::vector<std::string> segments;
    bool is_folder = false;
    for (const std::string_view segment : split(decoded, '/')) {
        is_folder = segment.empty() || segment == "." || segment == "..";
        if (!is_folder) {
            segments.emplace_back(segment);
        } else if (segment == ".." && !segments.empty()) {
            segments.pop_back();
        }
    }
    return concat(join(segments, "/"), is_folder && !segments.empty() ? "/" : "");
}

Result<std::string> code_of_address(std::string_view path_and_query) {
    const std::string_view written = path_and_query.substr(0, path_and_query.find('?'));
    const std::string_view query = path_and_query.substr(written.size());
    const std::string path = served_path(written);
    if (contains(path, "?")) {
        return invalid_path(R"(the path of a code cannot hold "%3F", since a "?" starts its query)");
    }
    const std::string code = concat(path, query == "?" ? "" : query);
    return code.empty() ? std::string(root_code) : code;
}

}  // namespace shortlink
