#include "transfer/links/redirect_files.hpp"

#include <algorithm>
#include <utility>

#include "core/link/url.hpp"
#include "core/text/text.hpp"
#include "core/text/utf8.hpp"

namespace shortlink {
namespace {

constexpr std::size_t most_line_notes = 20;
constexpr std::size_t lines_to_recognise = 50;

using Words = std::vector<std::string_view>;

// A table's first cell ends with its separator.
bool is_first_cell(std::string_view word) { return contains(",;|", word.substr(word.size() - 1)); }

bool is_map_entry(const Words& words) {
    const std::string_view first = words.front();
    return words.size() > 1 && words.back().ends_with(';') && !is_first_cell(first) &&
           (contains("/~\"'", first.substr(0, 1)) || first == "default" || first == "include" ||
            (words.size() == 2 && first.find_first_of(cell_separators) == std::string_view::npos &&
             is_address(words[1])));
}

bool is_redirect_rule(const Words& words) {
    return is_address(words.front()) && !is_first_cell(words.front()) &&
           std::any_of(words.begin() + 1, words.end(), is_address);
}

// What the first lines look like, comments aside.
struct LineKinds {
    void see(std::string_view line, const Words& words) {
        const bool is_entry = is_map_entry(words);
        const bool is_rule = is_redirect_rule(words);
        map_entries += is_entry ? 1 : 0;
        rules += is_rule ? 1 : 0;
        ++all;
        has_map_block = has_map_block || (words.size() > 2 && words[0] == "map" && contains(words[1], "$"));
        has_path = has_path || (is_rule && (words.front().starts_with('/') || contains(words.front(), "*")));
        const bool has_cells = trim(line).find_first_of(cell_separators) < trim(line).size() - 1;
        has_header = has_header || (map_entries + rules == 0 && has_cells && !is_address(words.front()));
    }

    std::optional<FileFormat> format() const {
        // An entry may take several lines.
        if (has_map_block || (!has_header && map_entries > 0 && map_entries * 3 >= all)) {
            return FileFormat::nginx_map;
        }
        return !has_header && has_path && rules * 2 >= all ? std::optional(FileFormat::redirects) : std::nullopt;
    }

    std::size_t all = 0;
    std::size_t map_entries = 0;
    std::size_t rules = 0;
    bool has_map_block = false;
    bool has_path = false;    // Otherwise it may be any table of URLs.
    bool has_header = false;  // Of a table.
};

}  // namespace

std::optional<FileFormat> recognise_redirect_file(TextLines& lines) {
    std::vector<TextLine> head;
    LineKinds kinds;
    for (std::size_t size = 0; kinds.all < lines_to_recognise && size < longest_line / 16;) {
        std::optional<TextLine> line = lines.next();
        if (!line) {
            break;
        }
        if (const Words words = words_before_comment(line->text); !words.empty() && !words[0].starts_with("```")) {
            kinds.see(line->text, words);
        }
        size += line->text.size() + 1;
        head.push_back(std::move(*line));
    }
    for (; !head.empty(); head.pop_back()) {
        lines.put_back(std::move(head.back()));
    }
    return kinds.format();
}

bool is_address(std::string_view word) {
    const std::size_t colon = word.find(':');
    return word.starts_with('/') || (colon != std::string_view::npos && is_scheme(word.substr(0, colon)));
}

std::vector<std::string_view> words_before_comment(std::string_view line) {
    Words words;
    for (line = trim(line); !line.empty() && !line.starts_with('#'); line = trim(line)) {
        // Text that was copied from a page has its no-break spaces.
        const std::string_view word = line.substr(0, line.find_first_of(" \t"));
        words.push_back(word.substr(0, word.find("\u00a0")));
        line.remove_prefix(words.back().size());
    }
    return words;
}

void LineNotes::add(std::int64_t line, std::string_view text) {
    if (++count_ <= most_line_notes) {
        notes_.push_back(concat("line ", line, ": ", text));
    }
}

std::vector<std::string> LineNotes::take() {
    if (count_ > most_line_notes) {
        notes_.push_back(concat("further lines with such a note: ", count_ - most_line_notes));
    }
    return std::move(notes_);
}

}  // namespace shortlink
