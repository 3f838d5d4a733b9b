// A workbook as a SheetFile. Cells are spliced into one sheet's XML, and all else keeps its bytes.
#include <algorithm>

#include "core/text/text.hpp"
#include "transfer/sheets/sheet_file.hpp"
#include "transfer/workbook/worksheet_rows.hpp"

namespace shortlink {
namespace {

// The place of the attribute in the last tag that has this opening, from its space to its closing quote.
std::pair<std::size_t, std::size_t> find_attribute(std::string_view xml, std::string_view opening,
                                                   std::string_view name) {
    const std::size_t tag = xml.rfind(opening);
    const std::string_view rest = tag == std::string_view::npos ? "" : xml.substr(tag, xml.find('>', tag) - tag);
    const std::size_t start = rest.find(concat(" ", name, "=\""));
    const std::size_t end = start == std::string_view::npos ? start : rest.find('"', start + name.size() + 3);
    return end == std::string_view::npos ? std::pair<std::size_t, std::size_t>()
                                         : std::pair(tag + start, end + 1 - start);
}

class XlsxFile : public SheetFile {
public:
    XlsxFile(std::istream& in, const ReadOptions& options) : book_(in, options) {}

    bool is_workbook() const override { return true; }
    std::string content_type() const override {
        return "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet";
    }
    std::string note() const override { return book_.note(); }
    std::string separators() const override { return ","; }
    void rewind(char /*separator*/) override { rows_.emplace(book_); }
    std::optional<SheetRow> next() override { return rows_->next(); }
    void set_size(std::size_t columns, std::int64_t rows) override { last_cell_ = cell_name(columns - 1, rows); }

    void write(const SheetRow& row, std::span<const NewCell> cells, std::string& out) override {
        const std::string_view source = row.source;
        std::size_t copied = row.places.empty() ? source.size() : row.places.front().start;
        out += with_true_extents(std::string(source.substr(0, copied)), !cells.empty());
        auto place = row.places.begin();
        for (const NewCell& cell : cells) {
            for (; place != row.places.end() && place->column <= cell.column; ++place) {
                out += source.substr(copied, (place->column == cell.column ? place->start : place->end) - copied);
                copied = place->end;
            }
            append_cell(out, cell, row.number);
        }
        out += source.substr(copied);
    }

    void finish(std::istream& written, std::ostream& out) override { book_.write_with_sheet(written, out); }

private:
    // The sheet and each row may say how far they reach, and some readers look no further.
    std::string with_true_extents(std::string xml, bool is_row_changed) {
        const std::string& prefix = rows_->prefix();
        if (const auto [start, size] = find_attribute(xml, concat("<", prefix, "row "), "spans"); is_row_changed) {
            xml.erase(start, size);
        }
        if (!last_cell_.empty()) {
            if (const auto [start, size] = find_attribute(xml, concat("<", prefix, "dimension "), "ref"); size > 0) {
                xml.replace(start, size, concat(" ref=\"A1:", last_cell_, "\""));
            }
            last_cell_.clear();
        }
        return xml;
    }

    // An inline string is text whatever it starts with.
    void append_cell(std::string& out, const NewCell& cell, std::int64_t row) const {
        const std::string& x = rows_->prefix();
        out += concat("<", x, "c r=\"", cell_name(cell.column, row), "\"");
        if (cell.text.empty()) {
            out += "/>";
        } else if (cell.is_number) {
            out += concat("><", x, "v>", cell.text, "</", x, "v></", x, "c>");
        } else {
            out += concat(" t=\"inlineStr\"><", x, "is><", x, "t>", escape_cell_text(cell.text), "</", x, "t></", x,
                          "is></", x, "c>");
        }
    }

    Workbook book_;
    std::optional<WorksheetRows> rows_;
    std::string last_cell_;  // Until the first row has been written.
};

}  // namespace

std::unique_ptr<SheetFile> open_xlsx_file(std::istream& in, const ReadOptions& options) {
    return std::make_unique<XlsxFile>(in, options);
}

}  // namespace shortlink
