// An Excel workbook (.xlsx), as far as is needed to read one of its sheets. One thread at a time; throws
// UnreadableSheet. Its memory grows with the workbook's shared texts, and not with its rows.
#pragma once

#include <cstdint>
#include <deque>
#include <iosfwd>
#include <string>
#include <string_view>
#include <vector>

#include "transfer/text/read_options.hpp"
#include "transfer/workbook/cell_text.hpp"
#include "transfer/workbook/zip_archive.hpp"

namespace shortlink {

class Workbook {
public:
    // Chooses the sheet that the options name, or else the first that is not hidden. The stream must be able to seek,
    // and outlive the workbook.
    Workbook(std::istream& in, const ReadOptions& options);

    ZipPart open_sheet() const { return archive_.open(sheet_part_); }
    // The same workbook, with other XML for that sheet.
    void write_with_sheet(std::istream& xml, std::ostream& out) const { archive_.copy_with(sheet_part_, xml, out); }

    // The text of a cell, from its attributes `t` and `s` and its value.
    std::string text_of(std::string_view type, std::size_t style, std::string value) const;

    std::uint64_t most_unpacked_bytes() const { return most_unpacked_bytes_; }
    // Says which sheet is read, where there are others. Empty if the user chose it.
    const std::string& note() const { return note_; }

private:
    void choose_sheet(const std::string& book_part, const ReadOptions& options);
    void read_formats(const std::string& part);

    ZipArchive archive_;
    std::uint64_t most_unpacked_bytes_;
    std::string sheet_part_;
    std::string note_;
    bool counts_from_1904_ = false;
    std::vector<NumberFormat> formats_;  // By style.
    // The shared texts, one after the other, and where each ends. A vector would need twice the room as it grows.
    std::deque<char> shared_texts_;
    std::deque<std::uint32_t> shared_ends_;
};

}  // namespace shortlink
