// CSV as a SheetFile. It finds the cells itself, since libcsv does not tell where they stand, and drops their spaces.
#include <algorithm>
#include <istream>
#include <ostream>
#include <utility>

#include "core/text/escapes.hpp"
#include "core/text/text.hpp"
#include "core/text/utf8.hpp"
#include "transfer/links/file_lines.hpp"
#include "transfer/sheets/sheet_file.hpp"
#include "transfer/text/text_encoder.hpp"

namespace shortlink {
namespace {

// Excel's limit is 32,767 characters. A quote that stays open for longer is a stray one.
constexpr std::size_t longest_quoted_cell = 1 << 18;

class CsvFile final : public SheetFile {
public:
    CsvFile(std::istream& in, ReadOptions options) : in_(in), options_(std::move(options)) {
        rewind(',');
        const bool is_empty = !has(0);
        if (is_empty || !lines_->binary_kind().empty()) {
            throw UnreadableSheet(concat("the file is ", is_empty ? "empty" : lines_->binary_kind()));
        }
        encoding_ = lines_->encoding();
        is_marked_ = has(2) && text_.starts_with(byte_order_mark);
        // Excel's `sep=;`, which may stand in quotes.
        const std::string start = ascii_lower(std::string_view(text_).substr(0, 16));
        const std::size_t hint = start.find("sep=");
        if (options_.separator == 0 && hint <= byte_order_mark.size() + 1 && hint + 4 < start.size() &&
            contains(cell_separators, start.substr(hint + 4, 1))) {
            options_.separator = start[hint + 4];
        }
    }

    bool is_workbook() const override { return false; }
    std::string content_type() const override {
        return concat("text/csv; charset=", encoding_.empty() ? "utf-8" : percent_encode(ascii_lower(encoding_)));
    }
    std::string separators() const override {
        return options_.separator != 0 ? std::string(1, options_.separator) : std::string(cell_separators);
    }

    void rewind(char separator) override {
        separator_ = separator;
        lines_.emplace(lines_from_start(in_, options_));
        text_.clear();
        start_ = 0;
        number_ = 0;
    }

    std::optional<SheetRow> next() override {
        if (!has(0)) {
            return std::nullopt;
        }
        SheetRow row{.number = ++number_};
        std::size_t end = has(2) && rest().starts_with(byte_order_mark) ? byte_order_mark.size() : 0;
        row.cells.reserve(last_width_);
        row.places.reserve(last_width_);
        for (end = take_cell(row, end); has(end) && at(end) == separator_;) {
            end = take_cell(row, end + 1);
        }
        last_width_ = row.cells.size();
        end += has(end) && at(end) == '\r' ? 1U : 0U;
        end += has(end) && at(end) == '\n' ? 1U : 0U;
        row.source = rest().substr(0, end);
        start_ += end;
        check_encoding(row);
        is_all_ascii_ = is_all_ascii_ && std::ranges::all_of(row.source, is_ascii);
        return row;
    }

    void write(const SheetRow& row, std::span<const NewCell> cells, std::string& out) override {
        if (cells.empty()) {
            out += row.source;
            return;
        }
        const std::string_view source = row.source;
        out += source.substr(0, row.places.front().start);
        const std::size_t width = std::max(row.places.size(), cells.back().column + 1);
        for (std::size_t column = 0; column < width; ++column) {
            out.append(column == 0 ? 0 : 1, separator_);
            if (!cells.empty() && cells.front().column == column) {
                append_csv_cell(out, with_formula_guard(cells.front().text));
                cells = cells.subspan(1);
            } else if (column < row.places.size()) {
                const SheetRow::Place& place = row.places[column];
                const std::string_view own = source.substr(place.start, place.end - place.start);
                // A quote that stays open would swallow the new cells.
                if (own == row.cells[column] &&
                    own.substr(std::min(own.find_first_not_of(' '), own.size())).starts_with('"')) {
                    append_csv_cell(out, own);
                } else {
                    out += own;
                }
            }
        }
        out += source.substr(row.places.back().end);
    }

    void finish(std::istream& written, std::ostream& out) override {
        // Without the mark, Excel takes UTF-8 for the computer's old code page.
        if (!is_all_ascii_ && !is_marked_ && (encoding_.empty() || equals_ignoring_case(encoding_, "UTF-8"))) {
            out << byte_order_mark;
        }
        encode_text(written, encoding_, out);
    }

private:
    std::string_view rest() const { return std::string_view(text_).substr(start_); }
    char at(std::size_t place) const { return text_[start_ + place]; }

    // Reads on until the row that is being read has that place. False at the end of the file.
    bool has(std::size_t place) { return start_ + place < text_.size() || read_up_to(place); }

    bool read_up_to(std::size_t place) {
        if (place > longest_line) {
            throw UnreadableSheet(concat("row ", number_, " is longer than ", longest_line, " bytes"));
        }
        text_.erase(0, std::exchange(start_, 0));
        for (bool has_more = true; has_more && place >= text_.size();) {
            const std::string_view piece = lines_->next_piece();
            text_ += piece;
            has_more = !piece.empty();
        }
        return place < text_.size();
    }

    bool ends_cell(std::size_t place) {
        return !has(place) || at(place) == separator_ || at(place) == '\n' || at(place) == '\r';
    }

    std::size_t after_spaces(std::size_t place) {
        while (has(place) && at(place) == ' ') {
            ++place;
        }
        return place;
    }

    // Returns the place after the closing quote. One on a later line counts only if it ends the cell too, so that a
    // stray quote costs one row.
    std::optional<std::size_t> read_quoted(std::size_t opening, std::string& cell) {
        for (std::size_t place = opening + 1; has(place) && cell.size() < longest_quoted_cell; ++place) {
            const bool is_quote = at(place) == '"';
            place += is_quote ? 1 : 0;
            if (is_quote && !(has(place) && at(place) == '"')) {
                const bool is_one_line = cell.find_first_of("\r\n") == std::string::npos;
                return is_one_line || ends_cell(after_spaces(place)) ? std::optional(place) : std::nullopt;
            }
            cell += at(place);
        }
        return std::nullopt;
    }

    // Returns the place at which the cell ends.
    std::size_t take_cell(SheetRow& row, std::size_t start) {
        if (row.cells.size() == most_sheet_columns) {
            throw UnreadableSheet(concat("row ", row.number, " has more than ", most_sheet_columns, " columns"));
        }
        std::string& cell = row.cells.emplace_back();
        std::size_t unquoted = start;
        if (const std::size_t first = after_spaces(start); has(first) && at(first) == '"') {
            unquoted = read_quoted(first, cell).value_or(start);
            if (unquoted == start) {
                cell.clear();
                row.fault = unclosed_quote;
            }
        }
        std::size_t end = unquoted;
        while (!ends_cell(end)) {
            ++end;
        }
        cell += rest().substr(unquoted, end - unquoted);
        row.places.push_back({row.places.size(), start, end});
        return end;
    }

    // In UTF-8, bytes that make no sense can be handed back. Those that another decoder has dropped cannot.
    void check_encoding(SheetRow& row) const {
        if (is_utf8(row.source) && row.source.find('\0') == std::string::npos) {
            return;
        }
        if (encoding_.empty()) {
            throw UnreadableSheet(unknown_encoding(concat("row ", row.number, " is not UTF-8"), options_));
        }
        row.fault = "the row holds bytes that do not belong to the file's encoding";
        if (!equals_ignoring_case(encoding_, "UTF-8")) {
            throw UnreadableSheet(concat("row ", row.number, " holds bytes that do not belong to ", encoding_));
        }
    }

    std::istream& in_;
    ReadOptions options_;
    std::string encoding_;  // Empty where UTF-8 is only assumed.
    bool is_marked_ = false;
    bool is_all_ascii_ = true;
    char separator_ = ',';
    std::optional<TextLines> lines_;
    std::string text_;
    std::size_t start_ = 0;  // Of the next row, in text_. All other places count from there.
    std::int64_t number_ = 0;
    std::size_t last_width_ = 0;
};

}  // namespace

std::unique_ptr<SheetFile> open_csv_file(std::istream& in, const ReadOptions& options) {
    return std::make_unique<CsvFile>(in, options);
}

}  // namespace shortlink
