#include "transfer/workbook/worksheet_text.hpp"

#include <algorithm>
#include <utility>

namespace shortlink {

WorksheetText::WorksheetText(std::istream& workbook, const ReadOptions& options) : book_(workbook, options) {
    stream_.exceptions(std::ios::badbit);
    rows_.emplace(book_);
}

std::int64_t WorksheetText::row_at(std::int64_t line) const {
    const auto above = extra_lines_.upper_bound(line);
    return above == extra_lines_.begin() ? line : line - std::prev(above)->second;
}

WorksheetText::int_type WorksheetText::underflow() {
    std::optional<SheetRow> row = rows_->next();
    while (row && row->cells.empty()) {
        row = rows_->next();
    }
    if (!row) {
        return traits_type::eof();
    }
    text_.assign(static_cast<std::size_t>(row->number - last_row_ - 1), '\n');
    for (std::string& cell : row->cells) {
        // Each line break is one line feed, so that they can be counted.
        std::ranges::replace(cell, '\r', cell.find('\n') == std::string::npos ? '\n' : '\0');
        std::erase(cell, '\0');
        text_ += &cell == row->cells.data() ? "" : ",";
        append_csv_cell(text_, cell);
    }
    text_ += '\n';
    const std::int64_t lines = std::ranges::count(text_, '\n');
    lines_ += lines;
    if (lines > row->number - std::exchange(last_row_, row->number)) {
        extra_lines_[lines_] = lines_ - last_row_;
    }
    setg(text_.data(), text_.data(), text_.data() + text_.size());
    return traits_type::to_int_type(text_.front());
}

WorksheetText::pos_type WorksheetText::seekpos(pos_type /*place*/, std::ios::openmode /*which*/) {
    rows_.emplace(book_);
    lines_ = last_row_ = 0;
    setg(nullptr, nullptr, nullptr);
    return 0;
}

}  // namespace shortlink
