// A file of rows that is written back as it was, with a few cells put in. One thread at a time; throws UnreadableSheet.
#pragma once

#include <iosfwd>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "transfer/text/read_options.hpp"
#include "transfer/text/sheet_row.hpp"

namespace shortlink {

struct NewCell {
    std::size_t column;
    std::string text;  // Never becomes a formula. Empty clears the cell.
    bool is_number = false;
};

class SheetFile {
public:
    virtual ~SheetFile() = default;

    virtual bool is_workbook() const = 0;
    virtual std::string content_type() const = 0;
    // On what is left unread, if anything is.
    virtual std::string note() const { return {}; }

    // Those that may part its cells, the likeliest first. A workbook has one, which means nothing.
    virtual std::string separators() const = 0;
    // Comes before the first row, and goes back to it.
    virtual void rewind(char separator) = 0;
    virtual std::optional<SheetRow> next() = 0;

    // Tells the size that the table will have, before any row is written.
    virtual void set_size(std::size_t /*columns*/, std::int64_t /*rows*/) {}
    // Appends the row's source with these cells, which are in the order of their columns, in place of its own.
    virtual void write(const SheetRow& row, std::span<const NewCell> cells, std::string& out) = 0;
    // Makes the file out of all that write() gave.
    virtual void finish(std::istream& written, std::ostream& out) = 0;
};

// The stream must be able to seek, and outlive the result.
std::unique_ptr<SheetFile> open_csv_file(std::istream& in, const ReadOptions& options);
std::unique_ptr<SheetFile> open_xlsx_file(std::istream& in, const ReadOptions& options);

}  // namespace shortlink
