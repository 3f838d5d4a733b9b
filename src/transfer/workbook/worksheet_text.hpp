// A workbook's sheet as a stream of CSV, so that whatever reads tables reads workbooks too. One thread at a time.
#pragma once

#include <istream>
#include <map>
#include <optional>
#include <streambuf>

#include "transfer/workbook/worksheet_rows.hpp"

namespace shortlink {

class WorksheetText : private std::streambuf {
public:
    // This and the stream's reads throw UnreadableSheet.
    WorksheetText(std::istream& workbook, const ReadOptions& options);

    // In UTF-8, with commas. It can seek only to its start.
    std::istream& stream() { return stream_; }
    const std::string& note() const { return book_.note(); }

    // The row at which a line that has been read starts. The two differ below a cell that holds line breaks.
    std::int64_t row_at(std::int64_t line) const;

private:
    int_type underflow() override;
    pos_type seekpos(pos_type place, std::ios::openmode which) override;

    Workbook book_;
    std::optional<WorksheetRows> rows_;
    std::string text_;
    std::int64_t lines_ = 0;
    std::int64_t last_row_ = 0;
    std::map<std::int64_t, std::int64_t> extra_lines_;  // How many there are up to each of these lines.
    std::istream stream_{this};
};

}  // namespace shortlink
