#include "transfer/links/file_lines.hpp"

#include <algorithm>
#include <istream>
#include <nlohmann/json.hpp>

#include "core/text/text.hpp"
#include "core/text/utf8.hpp"
#include "transfer/text/cell_values.hpp"

namespace shortlink {

bool holds_nothing(std::string_view line) {
    line = trim(line);
    return line.empty() || line.starts_with("```") || line == "\x1a";
}

TextLines lines_from_start(std::istream& in, const ReadOptions& options) {
    in.clear();
    in.seekg(0);
    return {in, options.encoding};
}

Problem unreadable(std::string detail) { return {Error::invalid_request, std::move(detail)}; }

Problem unknown_encoding(std::string_view complaint, const ReadOptions& options) {
    std::string detail =
        concat(complaint, "; name the file's encoding, as with ", options.spell("encoding", "windows-1252"), ", ",
               options.spell("encoding", "gb18030"), " or ", options.spell("encoding", "utf-16le"),
               ", or have only such lines refused with ", options.spell("encoding", "utf-8"));
    return Problem{Error::invalid_request, std::move(detail), "encoding"}.because("unknown_encoding");
}

Refusal check_not_wider(const Cells& cells, std::size_t width) {
    if (cells.size() > width &&
        !std::all_of(cells.begin() + static_cast<std::ptrdiff_t>(width), cells.end(), is_blank_cell)) {
        return unreadable(concat("the row has ", cells.size(), " cells for ", width,
                                 " columns; put quotes around a cell that holds the separator"));
    }
    return {};
}

bool is_blank_cell(const std::string& cell) { return trim(cell).empty(); }

bool is_filler_cell(const std::string& cell) { return trim(cell).find_first_not_of('-') == std::string_view::npos; }

// The space counts, since a URL may start with two slashes.
bool is_json_comment(std::string_view line) { return trim(line).starts_with("// "); }

std::optional<TextLine> next_filled_line(TextLines& lines) {
    std::optional<TextLine> line = lines.next();
    while (line && line->fault == TextLine::Fault::none && holds_nothing(line->text)) {
        line = lines.next();
    }
    return line;
}

Problem line_fault(const TextLine& line) { return unreadable("the line " + line.describe_fault()); }

Result<Json> read_json_line(const TextLine& line) {
    Result<Json> fields = line.fault == TextLine::Fault::none ? parse_json(line.text) : line_fault(line);
    if (!fields.ok() || !fields->is_object()) {
        return fields.ok() ? unreadable("the line is not a JSON object") : fields.problem();
    }
    // Tools that convert tables write 12 as 12.0 or as "12".
    for (const char* name : {"clicks", "spent_clicks", "max_clicks", "redirect_status"}) {
        const auto value = fields->find(name);
        if (value != fields->end() && (value->is_string() || value->is_number_float())) {
            const std::string spelt = value->is_string() ? value->get<std::string>() : dump_json(*value) + "e0";
            if (const std::optional<std::int64_t> count = read_count(spelt)) {
                *value = static_cast<std::uint64_t>(*count);
            }
        }
    }
    return fields;
}

std::string listed_url(std::string_view line) {
    line = trim(line);
    if (line.starts_with('"')) {
        const Cells cells = split_csv_line(line, ',').value_or(Cells());
        return cells.size() == 1 ? cells.front() : std::string(line);
    }
    return holds_nothing(line) || line.starts_with('#') ? "" : std::string(line);
}

}  // namespace shortlink
