#include "transfer/workbook/worksheet_rows.hpp"

#include "core/text/text.hpp"

namespace shortlink {
namespace {

constexpr std::int64_t last_worksheet_row = 1 << 20;
// What follows the rows may be long too, since it has an element for each hyperlink.
constexpr std::size_t bytes_per_filler_row = 1 << 16;

[[noreturn]] void refuse_row(std::int64_t number, std::string_view complaint) {
    throw UnreadableSheet(concat("row ", number, " of the sheet ", complaint));
}

}  // namespace

std::optional<SheetRow> WorksheetRows::next() {
    while (ready_.empty()) {
        const bool has_more = reader_.read_more();
        const std::size_t end = bytes_start_ + bytes_.size();
        const bool is_below_rows = !in_data_ && last_number_ > 0;
        if (end > source_start_ && (!has_more || (is_below_rows && end - source_start_ > bytes_per_filler_row))) {
            ready_.push_back({.number = last_number_, .source = bytes_.substr(source_start_ - bytes_start_)});
            source_start_ = end;
        }
        if (!has_more && ready_.empty()) {
            return std::nullopt;
        }
    }
    SheetRow row = std::move(ready_.front());
    ready_.pop_front();
    return row;
}

void WorksheetRows::on_bytes(std::string_view piece) {
    bytes_.erase(0, source_start_ - bytes_start_).append(piece);
    bytes_start_ = source_start_;
    if (bytes_.size() > longest_line) {
        refuse_row(last_number_, concat("is longer than ", longest_line, " bytes"));
    }
}

void WorksheetRows::on_start(const XmlTag& tag) {
    if (cell_) {
        cell_->has_formula = cell_->has_formula || tag.name == "f";
        cell_->in_guide = cell_->in_guide || tag.name == "rPh";
        in_value_ = tag.name == (cell_->type == "inlineStr" ? "t" : "v") && !cell_->in_guide;
    } else if (row_ && tag.name == "c") {
        start_cell(tag);
    } else if (in_data_ && !row_ && tag.name == "row") {
        start_row(tag);
    } else if (tag.name == "sheetData" && last_number_ == 0) {
        in_data_ = true;
        prefix_ = tag.prefix;
    }
}

void WorksheetRows::on_text(std::string_view piece) {
    if (in_value_) {
        cell_->value += piece;
    }
}

void WorksheetRows::on_end(const XmlTag& tag) {
    in_value_ = false;
    if (cell_) {
        cell_->in_guide = cell_->in_guide && tag.name != "rPh";
        if (tag.name == "c") {
            end_cell(tag.end);
        }
    } else if (row_ && tag.name == "row") {
        end_row(tag.end);
    } else if (!row_ && tag.name == "sheetData") {
        in_data_ = false;
    }
}

void WorksheetRows::start_row(const XmlTag& tag) {
    const std::int64_t number = parse_integer(tag.attribute("r")).value_or(last_number_ + 1);
    if (number <= last_number_ || number > last_worksheet_row) {
        refuse_row(number, "is out of order, or beyond the last that a sheet can have");
    }
    row_ = SheetRow{.number = last_number_ = number};
}

void WorksheetRows::start_cell(const XmlTag& tag) {
    const std::size_t next_column = row_->places.empty() ? 0 : row_->places.back().column + 1;
    cell_ = OpenCell{.column = column_of_cell(tag.attribute("r")).value_or(next_column),
                     .start = tag.start - source_start_,
                     .style = static_cast<std::size_t>(parse_integer(tag.attribute("s")).value_or(0)),
                     .type = std::string(tag.attribute("t"))};
    if (cell_->column < next_column) {
        refuse_row(row_->number, "has its cells out of order");
    }
}

void WorksheetRows::end_cell(std::size_t end) {
    const bool lacks_result = cell_->has_formula && cell_->value.empty() && cell_->type != "str";
    std::string text = lacks_result ? std::string(uncalculated_formula)
                                    : book_.text_of(cell_->type, cell_->style, std::move(cell_->value));
    // A few bytes can stand for a long shared text, or for many empty cells.
    text_bytes_ += text.empty() ? 0 : text.size() + cell_->column - row_->cells.size();
    if (text_bytes_ > book_.most_unpacked_bytes()) {
        refuse_row(row_->number, concat("brings its text past the limit of ", book_.most_unpacked_bytes(), " bytes"));
    }
    // A formula whose result is empty text still takes up its column.
    if (!text.empty() || cell_->has_formula) {
        if (cell_->column >= most_sheet_columns) {
            refuse_row(row_->number, concat("has more than ", most_sheet_columns, " columns"));
        }
        row_->cells.resize(cell_->column);
        row_->cells.push_back(std::move(text));
    }
    row_->places.push_back({cell_->column, cell_->start, end - source_start_});
    cell_.reset();
}

void WorksheetRows::end_row(std::size_t end) {
    row_->source = bytes_.substr(source_start_ - bytes_start_, end - source_start_);
    source_start_ = end;
    ready_.push_back(std::move(*row_));
    row_.reset();
}

}  // namespace shortlink
