#include "transfer/text/csv.hpp"

#include <csv.h>

#include <algorithm>
#include <array>

#include "core/text/text.hpp"
#include "core/text/utf8.hpp"

namespace shortlink {
namespace {

// Each character of a title may be a line break.
constexpr std::size_t most_lines_in_row = 2001;

// One row, fed a line at a time.
class CsvRowParser {
public:
    enum class State { complete, in_quotes, malformed };

    CsvRowParser(char separator, unsigned char options) {
        csv_init(&parser_, options | CSV_REPALL_NL);
        csv_set_delim(&parser_, static_cast<unsigned char>(separator));
        csv_set_space_func(&parser_, [](unsigned char c) { return static_cast<int>(c == ' '); });
        csv_set_blk_size(&parser_, 1000);
    }
    ~CsvRowParser() { csv_free(&parser_); }
    CsvRowParser(const CsvRowParser&) = delete;
    CsvRowParser& operator=(const CsvRowParser&) = delete;

    State feed(std::string_view line, char end = '\n') {
        if (!parse(line) || !parse(end == '\r' ? "\r" : "\n")) {
            return State::malformed;
        }
        return complete_ ? State::complete : State::in_quotes;
    }

    Cells take() { return std::move(cells_); }

private:
    bool parse(std::string_view text) {
        const auto on_cell = [](void* bytes, std::size_t size, void* self) {
            static_cast<CsvRowParser*>(self)->cells_.emplace_back(size == 0 ? "" : static_cast<char*>(bytes), size);
        };
        const auto on_row = [](int /*end*/, void* self) { static_cast<CsvRowParser*>(self)->complete_ = true; };
        return csv_parse(&parser_, text.data(), text.size(), on_cell, on_row, this) == text.size();
    }

    csv_parser parser_{};
    Cells cells_;
    bool complete_ = false;
};

// Apostrophes in front do not count, so that a cell which only looks guarded is guarded too, and reads back whole.
bool looks_like_formula(std::string_view cell) {
    static constexpr std::array<std::string_view, 8> starts{"=", "+", "-", "@", "＝", "＋", "－", "＠"};
    cell.remove_prefix(std::min(cell.find_first_not_of('\''), cell.size()));
    const std::string_view text = trim(cell);
    return (!cell.empty() && is_control(cell.front())) ||
           std::any_of(starts.begin(), starts.end(), [&](std::string_view start) { return text.starts_with(start); });
}

}  // namespace

std::optional<Cells> split_csv_line(std::string_view line, char separator) {
    CsvRowParser parser(separator, 0);
    return parser.feed(line) == CsvRowParser::State::complete ? std::optional(parser.take()) : std::nullopt;
}

std::optional<Cells> read_csv_row(const TextLine& first, TextLines& lines, char separator) {
    if (first.fault == TextLine::Fault::too_long) {
        return std::nullopt;
    }
    CsvRowParser parser(separator, CSV_STRICT);
    CsvRowParser::State state = parser.feed(first.text, first.end);
    std::vector<TextLine> further;
    std::size_t size = first.text.size();
    while (state == CsvRowParser::State::in_quotes && further.size() < most_lines_in_row && size < longest_line) {
        std::optional<TextLine> line = lines.next();
        if (!line) {
            break;
        }
        state = line->fault == TextLine::Fault::none
                    ? parser.feed(concat(line->follows_crlf ? "\n" : "", line->text), line->end)
                    : CsvRowParser::State::malformed;
        size += line->text.size();
        further.push_back(std::move(*line));
    }
    if (state == CsvRowParser::State::complete) {
        return parser.take();
    }
    for (; !further.empty(); further.pop_back()) {
        lines.put_back(std::move(further.back()));
    }
    return split_csv_line(first.text, separator);
}

void append_csv_cell(std::string& out, std::string_view cell) {
    if (cell.find_first_of(",;|\"\t\r\n") == std::string_view::npos && trim(cell).size() == cell.size()) {
        out += cell;
        return;
    }
    const std::size_t start = out.size();
    out.resize(start + csv_write(nullptr, 0, cell.data(), cell.size()));
    csv_write(&out[start], out.size() - start, cell.data(), cell.size());
}

void append_csv_row(std::string& out, const Cells& cells) {
    for (const std::string& cell : cells) {
        out += &cell == cells.data() ? "" : ",";
        append_csv_cell(out, with_formula_guard(cell));
    }
    out += "\r\n";
}

std::string with_formula_guard(const std::string& cell) { return looks_like_formula(cell) ? "'" + cell : cell; }

std::string_view without_formula_guard(std::string_view cell) {
    return cell.starts_with('\'') && looks_like_formula(cell) ? cell.substr(1) : cell;
}

}  // namespace shortlink
